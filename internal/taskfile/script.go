package taskfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// A Script is the code that one shell runs for a recipe. It holds no stand-in.
type Script struct {
	// Shell is the command line that starts the shell, up to the code.
	Shell []string
	// Setup is lines of shell that stand for the environment.
	Setup string
	Code  Text
}

// A Setting is what a survey knows around one line of a recipe.
type Setting struct {
	Shell []string
	// Dir is the path by which expansions name the working directory.
	Dir string
	// Params are $1 and so on.
	Params []string
	// IsSet reports whether a variable has been made sure of, so that its Empty is a Word.
	IsSet func(name string) bool
	// Getenv returns what the task runner exports under a name.
	Getenv func(name string) (text string, isExported bool)
}

// dirVariable holds the working directory, also after the code has left it.
const dirVariable = "CURDIR"

// Script turns a line with stand-ins, but no choice, into shell code. An Empty becomes ${NAME}, so that a finding can name
// the variable and a test in the line can guard it. Other unknown text becomes a plain word, of which no rule suspects anything.
func (s Setting) Script(line Text) Script {
	text := line.String()
	w := writer{Setting: s, line: line, text: text, words: map[string]string{}, written: map[string]bool{}}
	w.stopsAtUnset = strings.Contains(text, "set -") ||
		slices.ContainsFunc(s.Shell, func(word string) bool { return word == "nounset" || hasOption(word, 'u') })
	for _, name := range Mentioned(text) {
		if value, isExported := s.Getenv(name); isExported {
			w.setup.WriteString(name + "=" + Quoted(value, s.IsSet) + "\n")
		} else if s.IsSet(name) {
			w.setup.WriteString(Given(name))
		}
	}
	if len(s.Params) > 0 {
		w.setup.WriteString("set --")
		for _, param := range s.Params {
			w.setup.WriteString(" " + Quoted(param, s.IsSet))
		}
		w.setup.WriteString("\n")
	}
	for at := 0; at < len(text); {
		at = w.write(at)
	}
	return Script{Shell: s.Shell, Setup: w.setup.String(), Code: w.code}
}

// Given returns the line of shell after which a variable of unknown value is not empty.
func Given(name string) string { return `: "${` + name + `:?}"` + "\n" }

// Quoted returns text with stand-ins as one word of shell.
func Quoted(text string, isSet func(name string) bool) string {
	var word strings.Builder
	for text != "" {
		known, _, _ := strings.Cut(text, mark)
		if known != "" {
			word.WriteString(quoteIfNeeded(known))
			text = text[len(known):]
			continue
		}
		standIn := standInAt(text)
		switch kind, name := kindOf(standIn); {
		case kind == variableKind, kind == emptyKind && !isSet(name):
			word.WriteString(`"${` + name + `}"`)
		default:
			word.WriteString(cmp.Or(name, "value"))
		}
		text = text[len(standIn):]
	}
	return cmp.Or(word.String(), "''")
}

func quoteIfNeeded(text string) string {
	if ShellName(text) == text {
		return text
	}
	return quote.Shell(text)
}

// Mentioned returns the shell variables that some code expands, each once.
func Mentioned(code string) (names []string) {
	seen := map[string]bool{}
	for at := 0; at < len(code); at++ {
		if code[at] != '$' || at > 0 && code[at-1] == mark[0] {
			continue
		}
		rest, end := strings.TrimLeft(code[at+1:], "{#"), 0
		for end < len(rest) && isNameByte(rest[end]) {
			end++
		}
		if name := rest[:end]; name != "" && name[0] > '9' && !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

type standInKind uint8

const (
	unknownKind standInKind = iota
	emptyKind
	wordKind
	variableKind
)

// standInAt returns the stand-in that text starts with.
func standInAt(text string) string { return text[:max(strings.IndexByte(text, '}'), 0)+1] }

func kindOf(standIn string) (kind standInKind, name string) {
	standIn = strings.TrimSuffix(standIn, "}")
	if name, found := strings.CutPrefix(standIn, emptyStart); found {
		return emptyKind, ShellName(name)
	}
	if name, found := strings.CutPrefix(standIn, wordStart); found {
		return wordKind, ShellName(name)
	}
	if name, found := strings.CutPrefix(standIn, mark+"${"); found && !strings.HasPrefix(standIn, unknownStart) {
		return variableKind, ShellName(name)
	}
	return unknownKind, ""
}

// A writer turns one line into a script.
type writer struct {
	Setting
	line  Text
	text  string
	code  Text
	setup strings.Builder
	// open is the quote that the code so far leaves open, or 0.
	open byte
	// words holds what each unknown text has become, and unknowns counts them.
	words    map[string]string
	unknowns int
	// written holds lines of setup, and assigned the variables that the line sets.
	written, assigned map[string]bool
	// stopsAtUnset is set if `set -u` may be in force.
	stopsAtUnset bool
}

// write takes the next piece of the line, and returns where that ends.
func (w *writer) write(at int) int {
	rest, size := w.text[at:], 1
	switch first := rest[0]; {
	case first == mark[0]:
		standIn := standInAt(rest)
		w.code.AddFor(w.codeFor(standIn, rest[len(standIn):]), w.line.Places[at])
		return at + len(standIn)
	case strings.HasPrefix(rest, w.Dir) && w.Dir != "":
		w.once(dirVariable + "=$PWD\n")
		w.code.AddFor(w.expansion(dirVariable, true), w.line.Places[at])
		return at + len(w.Dir)
	case first == '\\' && w.open != '\'' && len(rest) > 1 && rest[1] != mark[0]:
		size++
	case first == w.open:
		w.open = 0
	case w.open == 0 && (first == '\'' || first == '"'):
		w.open = first
	}
	w.code.Add(w.line.Slice(at, at+size))
	return at + size
}

func (w *writer) once(setup string) {
	if !w.written[setup] {
		w.written[setup] = true
		w.setup.WriteString(setup)
	}
}

// expansion spells a variable so that the shell expands it here: a task runner pastes its own also between single quotes.
func (w *writer) expansion(name string, asOneWord bool) string {
	switch code := "${" + name + "}"; {
	case w.open == '\'':
		return `'"` + code + `"'`
	case w.open == 0 && asOneWord:
		return `"` + code + `"`
	default:
		return code
	}
}

func (w *writer) codeFor(standIn, after string) string {
	kind, name := kindOf(standIn)
	switch {
	case kind == variableKind:
		return w.expansion(name, false)
	case after != "" && after[0]|0x20 >= 'a' && after[0]|0x20 <= 'z' && w.startsCommand():
		return "" // as in $(Q)rm, which must not hide the program
	case kind == emptyKind && !w.IsSet(name):
		if w.isShadowed(name) {
			return ""
		}
		if w.stopsAtUnset { // which does not help against text that was pasted
			w.once(name + "=\n")
		}
		return w.expansion(name, false)
	case kind != unknownKind:
		return name
	}
	// Only a tag says that two unknown texts are the same.
	word, seen := w.words[standIn]
	if !seen || standIn == Unknown || standIn == Unset {
		w.unknowns++
		word = "value" + strconv.Itoa(w.unknowns)
		w.words[standIn] = word
	}
	return word
}

func (w *writer) startsCommand() bool {
	for _, b := range slices.Backward(w.code.Bytes) {
		if b != ' ' && b != '\t' && b != '\\' && b != '\n' {
			return w.open == 0 && strings.IndexByte(";&|(", b) >= 0
		}
	}
	return true
}

// isShadowed reports whether the line gives the shell a variable of the same name, which does not fill the task runner's.
func (w *writer) isShadowed(name string) bool {
	if w.assigned == nil {
		w.assigned = map[string]bool{}
		for command := range strings.FieldsFuncSeq(w.text, func(r rune) bool { return r == ';' || r == '\n' || r == '&' }) {
			command = strings.TrimSpace(command)
			if loop, isLoop := strings.CutPrefix(command, "for "); isLoop {
				variable, _, _ := strings.Cut(loop, " ")
				w.assigned[variable] = true
			} else if variable, value, assigns := strings.Cut(command, "="); assigns && !strings.Contains(value, Empty(variable)) {
				w.assigned[variable] = true
			}
		}
	}
	return w.assigned[name]
}

func hasOption(word string, letter rune) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.ContainsRune(word, letter)
}
