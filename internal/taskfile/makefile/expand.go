package makefile

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// A variable holds text that is expanded at each use, unless it is simple.
type variable struct {
	text   string
	simple bool
	// given is set for one from the command line, which a Makefile does not change.
	given bool
	// perhaps is set for one that only an undecided branch defines.
	perhaps bool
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
	case ".RECIPEPREFIX":
		return "", true
	case "SHELL":
		return "/bin/sh", true
	case "MAKEFLAGS", "MFLAGS":
		return unset, true
	case "MAKE_VERSION", "MAKELEVEL", "MAKE_HOST", ".FEATURES", ".VARIABLES":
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
	if m.survey != nil {
		return m.surveyLookup(name)
	}
	if !taskfile.IsKnown(name) {
		return m.lookupLike(name)
	}
	v, defined := m.find(name)
	switch {
	case !defined && m.incomplete && isShellName(name):
		return unset
	default:
		return m.valueOf(name, v)
	}
}

// lookupDefined is for the variables that steer make itself.
func (m *run) lookupDefined(name string) string {
	if _, defined := m.variables[name]; !defined {
		return ""
	}
	return m.lookup(name)
}

// lookupLike returns the value of any variable that a partly unknown name can stand for, as in $(CLEAN_$(OS)).
func (m *run) lookupLike(text string) string {
	defer m.suppose(true)()
	var values []string
	for _, variant := range m.Variants(text) {
		switch {
		case taskfile.IsKnown(variant):
			values = append(values, m.lookup(variant))
		case taskfile.IsWhollyUnknown(variant):
			values = append(values, m.standInFor("value of "+variant, variant == unset || isFileList(variant)))
		case m.Spend(8 * len(m.variables)):
			values = append(values, unset)
			for _, name := range slices.Sorted(maps.Keys(m.variables)) {
				if taskfile.CanBe(variant, name) && !m.expanding[name] {
					values = append(values, m.valueOf(name, m.variables[name]))
				}
			}
		}
	}
	return m.OneOf(values...)
}

func (m *run) valueOf(name string, v variable) string {
	switch {
	case !m.Spend(len(v.text)), m.expanding[name]:
		return taskfile.Unknown
	case v.simple:
		return v.text
	}
	m.expanding[name] = true
	defer delete(m.expanding, name)
	return m.expand(v.text)
}

// assign carries out an assignment. One that is unsure leaves the variable with either value.
func (m *run) assign(a assignment, how modifiers, unsure bool) {
	name := strings.TrimSpace(m.expand(a.name))
	if m.survey != nil {
		name = m.survey.noteAssignment(name, a.value)
	}
	if how.export {
		m.exported[name] = true
	}
	old, defined := m.find(name)
	next := variable{text: a.value}
	switch {
	case old.given && !how.override, a.operator == "?=" && defined && !old.perhaps:
		return
	case a.operator == "?=" && defined:
		unsure = true
	case a.operator == "?=" && m.incomplete && strings.TrimSpace(a.value) == "":
		next = variable{text: unset, simple: true}
	case a.operator == "!=":
		next = variable{text: m.shell(m.expand(a.value)), simple: true}
	case strings.HasPrefix(a.operator, ":"), a.operator == "+=" && defined && old.simple:
		next = variable{text: m.expand(a.value), simple: true}
	}
	switch appends := a.operator == "+=" && defined; {
	case appends && unsure:
		next = m.either(variable{simple: true}, next)
		fallthrough
	case appends:
		next.text = strings.TrimLeft(old.text+" "+next.text, " ")
	case unsure:
		if strings.TrimSpace(old.text) == "" {
			old = variable{text: unset, simple: true} // another branch may well set it
		}
		next = m.either(old, next)
	}
	next.perhaps = unsure && a.operator != "?=" && (!defined || old.perhaps)
	if !m.Spend(len(a.value)+len(next.text)/64) || !m.Fits(len(next.text)) {
		next = variable{text: taskfile.Unknown, simple: true}
	}
	if name == ".DEFAULT_GOAL" && next.text == "" {
		m.firstGoals = nil
	}
	m.variables[name] = next
}

// either returns a variable that is one of two. A value that is expanded at each use is kept under a name that no Makefile spells.
func (m *run) either(a, b variable) variable {
	if a.simple && b.simple {
		return variable{text: m.OneOf(a.text, b.text), simple: true}
	}
	hide := func(v variable) string {
		m.hidden++
		name := "#" + strconv.Itoa(m.hidden)
		m.variables[name] = v
		return "$(" + name + ")"
	}
	return variable{text: "$(if " + taskfile.Unknown + "," + hide(a) + "," + hide(b) + ")"}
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
	defer m.Leave()
	if !m.Enter() {
		return taskfile.Unknown
	}
	var out strings.Builder
	for {
		if !m.Spend(0) || !m.Fits(out.Len()) {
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
			return m.mapWords("patsubst", []string{from, to}, m.lookup(m.expand(inner[:colon])))
		}
	}
	name := m.expand(inner)
	if len(name) == 2 && strings.ContainsAny(name[:1], "@<*^") {
		if name[1] == 'D' {
			return strings.TrimSuffix(m.mapWords("dir", nil, m.lookup(name[:1])), "/")
		}
		return m.mapWords("notdir", nil, m.lookup(name[:1]))
	}
	return m.lookup(name)
}

// shell plans the command of $(shell …), and returns its output as far as that is plain.
func (m *run) shell(code string) string {
	code = strings.TrimSpace(code)
	if surely, seen := m.started[code]; !seen || !surely && !m.unsure {
		m.started[code] = !m.unsure
		m.add(taskfile.Command{Code: code, MayFail: true})
	}
	if output, ok := m.plainOutput(code); ok {
		return strings.Join(strings.Fields(output), " ")
	}
	return m.standInFor("shell "+code, listsFiles(code))
}

// plainOutput returns what pwd, echo or cat prints, if the shell has nothing to expand.
func (m *run) plainOutput(code string) (string, bool) {
	program, operand := firstWord(code)
	switch {
	case strings.ContainsAny(code, "\x00$`'\"\\;|&<>(){}*?[~#\n") || strings.HasPrefix(operand, "-"):
		return "", false
	case program == "pwd":
		return m.Host.Dir, true
	case program == "echo":
		return operand, true
	case program == "cat" && operand != "":
		text, ok := m.Host.Read(operand)
		return taskfile.Clean(text), ok
	default:
		return "", false
	}
}

// listsFiles reports whether a command prints the names of files, by a program that does so.
func listsFiles(code string) bool {
	words := " " + strings.Join(strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune(" \t;|&()`", r) }), " ") + " "
	listers := []string{"find", "ls", "fd", "which", "command -v", "ls-files", "--name-only", "go list", "grep -rl", "realpath"}
	return slices.ContainsFunc(listers, func(lister string) bool { return strings.Contains(words, " "+lister+" ") })
}
