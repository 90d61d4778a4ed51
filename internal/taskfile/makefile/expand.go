package makefile

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// A variable holds text that is expanded at each use, unless it is simple.
type variable struct {
	text   string
	simple bool
	// given is set for one from the command line, which a Makefile does not change.
	given bool
}

func (m *run) set(name, text string) { m.variables[name] = variable{text: text, simple: true} }

// builtIn returns the variables that make defines itself.
func (m *run) builtIn(name string) (string, bool) {
	switch name {
	case "RM":
		return "rm -f", true
	case "MAKE", "CC", "AR", "AS", "LD", "LEX", "YACC":
		return strings.ToLower(name), true
	case "CXX":
		return "g++", true
	case "CPP":
		return "cc -E", true
	case "CURDIR":
		return m.Host.Dir, true
	case "SHELL":
		return "/bin/sh", true
	case "MAKE_VERSION", "MAKEFLAGS", "MAKELEVEL", "MAKE_HOST", ".FEATURES", ".VARIABLES":
		return taskfile.Unknown, true
	default:
		return "", false
	}
}

func (m *run) find(name string) (variable, bool) {
	if v, ok := m.variables[name]; ok {
		return v, true
	}
	text, ok := m.builtIn(name)
	if !ok && isShellName(name) {
		text, ok = m.Host.Getenv(name)
	}
	return variable{text: text, simple: true}, ok
}

func isShellName(name string) bool {
	const word = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
	return name != "" && (name[0] < '0' || name[0] > '9') && strings.Trim(name, word) == ""
}

// lookup takes an undefined variable for empty, as make does, unless text that was not read may define it.
func (m *run) lookup(name string) string {
	v, defined := m.find(name)
	switch {
	case !m.Spend(len(v.text)), !taskfile.IsKnown(name), !defined && m.incomplete && isShellName(name), m.expanding[name]:
		return taskfile.Unknown
	case v.simple:
		return v.text
	}
	m.expanding[name] = true
	defer delete(m.expanding, name)
	return m.expand(v.text)
}

func (m *run) assign(a assignment, how modifiers) {
	name := strings.TrimSpace(m.expand(a.name))
	if how.export {
		m.exported[name] = true
	}
	old, defined := m.find(name)
	next := variable{text: a.value}
	switch {
	case old.given && !how.override, a.operator == "?=" && defined:
		return
	case a.operator == "?=" && m.incomplete && strings.TrimSpace(a.value) == "":
		next = variable{text: taskfile.Unknown, simple: true}
	case a.operator == "!=":
		next = variable{text: m.shell(m.expand(a.value)), simple: true}
	case a.operator == "+=" && defined:
		next.simple = old.simple
		if old.simple {
			next.text = m.expand(a.value)
		}
		if m.unsure {
			next.text = taskfile.Unknown
		}
		next.text = strings.TrimLeft(old.text+" "+next.text, " ")
	case strings.HasPrefix(a.operator, ":"):
		next = variable{text: m.expand(a.value), simple: true}
	}
	if m.unsure && a.operator != "+=" || !m.Spend(len(next.text)) || len(next.text) > taskfile.MaxText {
		next = variable{text: taskfile.Unknown, simple: true}
	}
	m.variables[name] = next
}

// bind sets a variable until the function that it returns is called.
func (m *run) bind(name, text string) (restore func()) {
	restore = m.remember(name)
	m.set(name, text)
	return restore
}

func (m *run) remember(name string) (restore func()) {
	old, defined := m.variables[name]
	return func() {
		m.variables[name] = old
		if !defined {
			delete(m.variables, name)
		}
	}
}

func (m *run) expand(text string) string {
	m.depth++
	defer func() { m.depth-- }()
	var out strings.Builder
	for {
		if !m.Spend(0) || m.depth > taskfile.MaxDepth || out.Len() > taskfile.MaxText {
			return taskfile.Unknown
		}
		at := strings.IndexAny(text, "$\x00")
		if at < 0 {
			m.Spend(out.Len() + len(text))
			return out.String() + text
		}
		out.WriteString(text[:at])
		if text[at] != '$' { // a stand-in, which is the shell's to expand
			end := referenceEnd(text, at+1)
			out.WriteString(text[at:end])
			text = text[end:]
			continue
		}
		end := referenceEnd(text, at)
		switch reference := text[at+1 : end]; {
		case reference == "$":
			out.WriteByte('$')
		case len(reference) == 1:
			out.WriteString(m.lookup(reference))
		case len(reference) > 1 && m.Spend(len(reference)):
			out.WriteString(m.reference(reference[1 : len(reference)-1]))
		}
		text = text[end:]
	}
}

// reference expands what stands between the brackets.
func (m *run) reference(inner string) string {
	if at := strings.IndexAny(inner, " \t"); at > 0 && !strings.ContainsAny(inner[:at], "$:") {
		return m.function(inner[:at], strings.TrimLeft(inner[at:], " \t"))
	}
	if colon := indexOutside(inner, ":"); colon >= 0 {
		if from, to, ok := strings.Cut(m.expand(inner[colon+1:]), "="); ok {
			if !strings.Contains(from, "%") {
				from, to = "%"+from, "%"+to
			}
			return m.textFunction("patsubst", []string{from, to, m.lookup(m.expand(inner[:colon]))})
		}
	}
	name := m.expand(inner)
	if len(name) == 2 && strings.ContainsAny(name[:1], "@<*^") {
		if name[1] == 'D' {
			return strings.TrimSuffix(m.textFunction("dir", []string{m.lookup(name[:1])}), "/")
		}
		return m.textFunction("notdir", []string{m.lookup(name[:1])})
	}
	return m.lookup(name)
}

// shell notes the command of $(shell …), and returns its output as far as that is plain.
func (m *run) shell(code string) string {
	m.add(taskfile.Command{Code: code, MayFail: true})
	if strings.TrimSpace(code) == "pwd" {
		return m.Host.Dir
	}
	return taskfile.Unknown
}
