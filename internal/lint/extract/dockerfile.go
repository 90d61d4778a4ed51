package extract

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// A stage is what the instructions so far mean for a RUN.
type stage struct {
	// start is the lines that stand for its shell, and variables those that set its variables.
	start, variables string
	isShell          bool
	// mayBeWindows is set when the image does not tell which shell it has.
	mayBeWindows bool
}

// A dockerfile is the state of reading one.
type dockerfile struct {
	found   *collection
	current stage
	// name is what later stages can call the current one; empty if it has none.
	name    string
	earlier map[string]stage
	// globals sets the arguments that are declared before the first stage.
	globals string
}

const maxVariables = 64 << 10

func readDockerfile(text string, found *collection) error {
	d := &dockerfile{found: found, earlier: map[string]stage{}}
	for instruction := range instructions(text) {
		d.read(instruction)
		if found.isFull() {
			break
		}
		if len(d.current.variables) > maxVariables {
			return fmt.Errorf("sets more than %d KiB of variables", maxVariables>>10)
		}
	}
	return nil
}

// instructions yields each with its continued lines joined, and with its here-document.
func instructions(text string) iter.Seq[*Snippet] {
	return func(yield func(*Snippet) bool) {
		instruction, delimiter := &Snippet{}, ""
		for offset, line := range lines(text) {
			switch trimmed := strings.TrimSpace(line); {
			case delimiter != "":
				instruction.add("\n")
				instruction.addAt(line, offset)
				if trimmed == delimiter {
					delimiter = ""
				}
			case strings.HasPrefix(strings.ReplaceAll(trimmed, " ", ""), "#escape=`"):
				return // such a file is for Windows
			case trimmed == "" || trimmed[0] == '#':
				continue
			case strings.HasSuffix(trimmed, `\`):
				instruction.addAt(line[:strings.LastIndexByte(line, '\\')], offset)
				continue
			default:
				instruction.addAt(line, offset)
				delimiter = hereDocumentIn(instruction.Text)
			}
			if delimiter != "" {
				continue
			}
			if !yield(instruction) {
				return
			}
			instruction = &Snippet{}
		}
	}
}

func (d *dockerfile) read(instruction *Snippet) {
	words := strings.Fields(instruction.Text)
	if len(words) == 0 {
		return
	}
	afterKeyword := strings.Index(instruction.Text, words[0]) + len(words[0])
	arguments := strings.TrimSpace(instruction.Text[afterKeyword:])
	switch keyword := strings.ToUpper(words[0]); keyword {
	case "FROM":
		d.startStage(strings.ToLower(arguments))
	case "ENV", "ARG":
		d.current.variables += assignments(arguments, keyword == "ENV")
	case "SHELL":
		if argv := jsonWords(arguments); len(argv) > 0 {
			d.current.start, d.current.isShell = startFor(argv)
		}
	case "RUN":
		d.current.run(instruction, afterKeyword, d.found)
	}
}

// startStage reads "[--option…] image [as name]".
func (d *dockerfile) startStage(arguments string) {
	if d.current.start == "" {
		d.globals = d.current.variables
	}
	if d.name != "" {
		d.earlier[d.name] = d.current
	}
	words := slices.DeleteFunc(strings.Fields(arguments), func(word string) bool { return strings.HasPrefix(word, "--") })
	image := ""
	if len(words) > 0 {
		image = words[0]
	}
	d.name = ""
	if len(words) == 3 {
		d.name = words[2]
	}
	if inherited, known := d.earlier[image]; known {
		d.current = inherited
		return
	}
	mayBeWindows := strings.Contains(arguments, "$") || strings.Contains(arguments, "windows")
	d.current = stage{start: "#!/bin/sh\n", variables: d.globals, isShell: true, mayBeWindows: mayBeWindows}
}

func hereDocumentIn(instruction string) string {
	for word := range strings.FieldsSeq(instruction) {
		if rest, opens := strings.CutPrefix(word, "<<"); opens && syntax.ValidName(strings.Trim(rest, `-"'`)) {
			return strings.Trim(rest, `-"'`)
		}
	}
	return ""
}

func jsonWords(text string) []string {
	var words []string
	if json.Unmarshal([]byte(text), &words) != nil {
		return nil
	}
	return words
}

// assignments returns the shell code for the arguments of ENV or ARG, or none if the shell would read them otherwise.
func assignments(arguments string, isEnv bool) string {
	name, value, _ := strings.Cut(arguments, " ")
	switch {
	case isEnv && syntax.ValidName(name):
		arguments = name + `="` + strings.Trim(value, `" `) + `"`
	case strings.HasPrefix(name, "TARGET") || strings.HasPrefix(name, "BUILDPLATFORM"): // the builder sets these
		arguments = strings.TrimSuffix(name, "=") + "=value"
	}
	if len(arguments) > longestValue {
		return ""
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(arguments), "")
	if err != nil || len(file.Stmts) != 1 {
		return ""
	}
	if call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr); !ok || len(call.Args) > 0 {
		return ""
	}
	return arguments + "\n"
}

// run adds the code of a RUN, whose arguments start at some offset.
func (st stage) run(instruction *Snippet, at int, found *collection) {
	text := instruction.Text
	start, end := afterOptions(text, at), len(text)
	s := Snippet{Disposable: true, Lenient: st.mayBeWindows, Escape: verbatim}
	first, body, hasBody := strings.Cut(text[start:], "\n")
	switch argv := jsonWords(text[start:]); {
	case len(argv) >= 3: // a shell, -c and the code
		st.start, st.isShell = startFor(argv)
		instruction = lastString(instruction, start, argv[len(argv)-1])
		start, end, s.Escape = 0, len(instruction.Text), nil
	case len(argv) > 0:
		return
	case hasBody && strings.HasPrefix(first, "<<") && len(strings.Fields(first)) == 1: // the here-document is the script
		start = len(text) - len(body)
		end = max(start, strings.LastIndexByte(text, '\n'))
		if shebang, _, _ := strings.Cut(body, "\n"); strings.HasPrefix(shebang, "#!") && len(strings.Fields(shebang[2:])) > 0 {
			st.start, st.isShell = startFor(strings.Fields(shebang[2:]))
		}
	}
	if st.isShell {
		s.add(st.start + st.variables)
		s.addPart(instruction, start, end)
		found.add(s)
	}
}

// afterOptions returns the offset of the first word, from some offset on, that is no option.
func afterOptions(text string, at int) int {
	rest := strings.TrimLeft(text[at:], " \t")
	for strings.HasPrefix(rest, "--") {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return !unicode.IsSpace(r) })
		rest = strings.TrimLeft(rest, " \t")
	}
	return len(text) - len(rest)
}

// lastString places the value of the last string in the JSON list that starts at some offset of an instruction.
func lastString(instruction *Snippet, at int, value string) *Snippet {
	text := instruction.Text
	opening := strings.LastIndex(text[at:], strings.TrimSuffix(`"`+backslashed(value), `"`))
	code := decoded(text, at+max(opening, 0)+1, value, true)
	for i, p := range code.places {
		code.places[i] = instruction.places[min(int(p.start), len(text)-1)]
	}
	return code
}
