package makefile

import (
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// function expands a call. The functions here decide what is expanded, or act; textFunction has the others.
func (m *run) function(name, operand string) string {
	switch name {
	case "shell":
		return m.shell(m.expand(operand))
	case "error":
		m.stop()
		return ""
	case "info", "warning":
		m.expand(operand)
		return ""
	case "eval":
		m.eval(m.expand(operand))
		return ""
	case "if":
		return m.choose(arguments(operand, 3))
	case "or", "and":
		return m.firstDeciding(splitArguments(operand, noLimit), name == "or")
	case "foreach":
		return m.forEach(arguments(operand, 3))
	case "call":
		return m.call(m.expandAll(splitArguments(operand, noLimit)))
	case "value":
		name := strings.TrimSpace(m.expand(operand))
		m.survey.ask(name)
		v, _ := m.find(name)
		return v.text
	case "origin":
		return m.origin(strings.TrimSpace(m.expand(operand)))
	case "file":
		return m.file(strings.TrimSpace(m.expandAll(arguments(operand, 2))[0]))
	case "let", "intcmp", "guile":
		m.CutShort("it calls $(" + name + " …)")
		return taskfile.Unknown
	case "subst", "patsubst", "wordlist":
		return m.textFunction(name, m.expandAll(arguments(operand, 3)))
	case "addprefix", "addsuffix", "filter", "filter-out", "findstring", "word", "join":
		return m.textFunction(name, m.expandAll(arguments(operand, 2)))
	default:
		return m.textFunction(name, []string{m.expand(operand)})
	}
}

func (m *run) stop() {
	if m.survey != nil {
		m.noteError()
		return
	}
	m.stopped = m.stopped || !m.unsure
}

// arguments returns exactly so many.
func arguments(operand string, count int) []string {
	return append(splitArguments(operand, count), make([]string, count)...)[:count]
}

func (m *run) expandAll(args []string) []string {
	for i := range args {
		args[i] = m.expand(args[i])
	}
	return args
}

// isFilled says whether text has anything but blanks.
func isFilled(text string) truth {
	if strings.TrimSpace(strings.Join(taskfile.KnownParts(text), "")) != "" {
		return yes
	}
	if taskfile.IsKnown(taskfile.WithoutEmpty(text)) {
		return no
	}
	return maybe
}

func (m *run) choose(args []string) string {
	switch isFilled(m.expand(args[0])) {
	case yes:
		return m.expand(args[1])
	case no:
		return m.expand(args[2])
	default:
		defer m.suppose(true)()
		return m.OneOf(m.expand(args[1]), m.expand(args[2]))
	}
}

// firstDeciding is $(or …), which ends at the first text that is filled, and $(and …), which ends at the first that is not.
func (m *run) firstDeciding(args []string, endsIfFilled bool) string {
	var results []string
	for i, arg := range args {
		text := strings.TrimSpace(m.expand(arg))
		filled := isFilled(text)
		if i == len(args)-1 || filled == truthOf(endsIfFilled) {
			results = append(results, text)
			break
		}
		if filled == maybe {
			defer m.suppose(true)()
			if !endsIfFilled {
				text = ""
			}
			results = append(results, text)
		}
	}
	return m.OneOf(results...)
}

func (m *run) forEach(args []string) string {
	name := strings.TrimSpace(m.expand(args[0]))
	defer m.remember(name)()
	return m.eachWord(m.expand(args[1]), map[string]string{}, func(word string) string {
		if word == unset {
			return unset
		}
		m.set(name, word)
		return m.expand(args[2])
	})
}

const functionNames = "abspath addprefix addsuffix and basename call dir error eval file filter filter-out findstring firstword flavor " +
	"foreach guile if info intcmp join lastword let notdir or origin patsubst realpath shell sort strip subst suffix value warning " +
	"wildcard word wordlist words"

func (m *run) call(args []string) string {
	name := strings.TrimSpace(args[0])
	if m.expanding[name] {
		// A macro that walks the disk, or a list of unknown length, is not followed to the bottom.
		walks := strings.Contains(m.variables[name].text, "wildcard")
		if all := strings.Join(args, ","); walks || !taskfile.IsKnown(all) {
			return m.standInFor("call "+name, walks)
		}
		delete(m.expanding, name)
		defer func() { m.expanding[name] = true }()
	}
	const usualArguments = 9 // those that an outer call may have left set
	for i := range max(len(args), usualArguments) {
		text := ""
		if i < len(args) {
			text = args[i]
		}
		defer m.bind(strconv.Itoa(i), text)()
	}
	if wordlist.Has(functionNames, name) { // make takes its own function first
		references := make([]string, len(args)-1)
		for i := range references {
			references[i] = "$(" + strconv.Itoa(i+1) + ")"
		}
		return m.function(name, strings.Join(references, ","))
	}
	return m.lookup(name)
}

func (m *run) origin(name string) string {
	m.survey.ask(name)
	v, defined := m.find(name)
	switch {
	case v.given:
		return "command line"
	case !defined && !m.incomplete && taskfile.IsKnown(name):
		return "undefined"
	default:
		return taskfile.Unknown
	}
}

// file reads the file of `<name`, or plans the write of `>name` and `>>name`.
func (m *run) file(operation string) string {
	name := strings.TrimLeft(operation, "<> \t")
	if redirect := operation[:len(operation)-len(name)]; strings.HasPrefix(redirect, ">") {
		if taskfile.IsKnown(name) { // a stand-in is the shell's to expand
			name = quote.Shell(name)
		}
		m.add(taskfile.Command{Code: `echo "` + taskfile.Unknown + `" ` + redirect + name})
		return ""
	}
	if !taskfile.IsKnown(name) {
		return taskfile.Unknown
	}
	if text, ok := m.Host.Read(name); ok {
		return strings.TrimSuffix(taskfile.Clean(text), "\n")
	}
	return m.standInFor("file "+name, false)
}
