package extract

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	tasks "github.com/bashrisk/bashrisk/internal/taskfile"
)

// A stage is what the instructions so far mean for a RUN.
type stage struct {
	image
	// shell is nil if it is not known to be one that can be read.
	shell     []string
	variables scope
	// sure holds the variables without which an earlier instruction fails.
	sure map[string]bool
	// triggers are its ONBUILD instructions.
	triggers []*instruction
}

// A dockerfile is the state of reading one.
type dockerfile struct {
	found  *collection
	escape byte
	// current is, before the first FROM, what holds the arguments that are then globals.
	current, globals *stage
	earlier          map[string]*stage
	// declared holds the variables of all stages so far. One that another stage uses is more likely missed than its image's.
	declared map[string]bool
	// copied counts the variables that stages have inherited, and the pieces of the values that have been used.
	copied int
}

const (
	maxCopied = 1 << 20
	// longestValue is the size past which a value is only known to be set.
	longestValue = 4 << 10
)

func newStage(base image) *stage {
	return &stage{image: base, variables: scope{}, sure: map[string]bool{}}
}

func readDockerfile(text string, found *collection) error {
	d := &dockerfile{found: found, escape: escapeOf(text), earlier: map[string]*stage{}, declared: map[string]bool{}}
	d.current = newStage(image{isKnown: true})
	d.current.shell = []string{"sh"} // for a part of a Dockerfile
	for in, err := range instructionsOf(text, d.escape) {
		switch {
		case err != nil:
			return err
		case found.isFull() || d.copied > maxCopied:
			return d.limit()
		case in.isOnBuild:
			d.current.triggers = append(d.current.triggers, in)
		case in.keyword == "FROM":
			d.runTriggers()
			d.startStage(in.arguments.Text)
		default:
			d.read(in)
		}
	}
	d.runTriggers()
	return d.limit()
}

func (d *dockerfile) limit() error {
	if d.copied > maxCopied {
		return fmt.Errorf("its variables are inherited or used more than %d times", maxCopied)
	}
	return nil
}

// runTriggers reads the ONBUILD instructions of a stage that has ended. They are the first of any build on it.
func (d *dockerfile) runTriggers() {
	for _, in := range d.current.triggers {
		d.read(in)
	}
	d.current.triggers = nil
}

func (d *dockerfile) read(in *instruction) {
	switch in.keyword {
	case "ENV":
		d.readEnv(in)
	case "ARG":
		d.readArg(in.arguments.Text)
	case "SHELL":
		if argv := jsonWords(in.arguments.Text); len(argv) > 0 {
			d.current.shell = argv
		}
	case "RUN":
		d.run(in)
	}
}

// startStage reads "image [AS name]".
func (d *dockerfile) startStage(arguments string) {
	if d.globals == nil {
		d.globals = d.current
	}
	d.current = d.globals
	words := append(strings.Fields(arguments), "")
	reference := d.expand(words[0])
	var name strings.Builder
	for _, p := range reference {
		if name.WriteString(p.text); p.kind == optional && p.text != "TARGETVARIANT" {
			d.globals.sure[p.text] = true // the build does not start without it
		}
	}
	if base, isStage := d.earlier[strings.ToLower(name.String())]; isStage {
		d.current = &stage{base.image, base.shell, maps.Clone(base.variables), maps.Clone(base.sure), nil}
		d.copied += len(base.variables) + len(base.sure)
	} else {
		d.current = newStage(imageOf(reference))
		if d.escape == '\\' || d.current.isKnown && !d.current.mayBeWindows { // a backtick is for the paths of Windows
			d.current.shell = []string{"sh"}
		}
	}
	if len(words) > 3 {
		d.earlier[strings.ToLower(words[2])] = d.current
	}
}

func (d *dockerfile) expand(word string) value {
	return expander{d.escape, func(name string) value {
		if v := d.valueOf(name); v != nil {
			return v
		}
		if name == "PATH" || name == "HOME" {
			return valueOf(given, "image_"+name)
		}
		return valueOf(optional, name)
	}}.expand(word)
}

// valueOf returns that of a variable in the current stage, or nil if nothing is known to set it.
func (d *dockerfile) valueOf(name string) value {
	st := d.current
	if v, isSet := st.variables[name]; isSet {
		if d.copied += len(v); d.copied > maxCopied { // the file is refused
			return value{}
		}
		v = slices.Clone(v)
		for i, p := range v {
			if p.kind == optional && st.sure[p.text] {
				v[i].kind = given
			}
		}
		return v
	}
	isGlobal := d.globals == nil || st == d.globals
	mayBeOfImage := !st.isKnown && !d.declared[name] && name != strings.ToLower(name)
	return givenIf(st.sure[name] || isGlobal && isOfBuilder(name) || mayBeOfImage || st.sets(name), name)
}

func (d *dockerfile) set(name string, v value) {
	size := 0
	for _, p := range v {
		size += len(p.text)
	}
	if size > longestValue {
		v = valueOf(given, name)
	}
	d.current.variables[name], d.declared[name] = append(value{}, v...), true // nil would be unset
}

func (d *dockerfile) readEnv(in *instruction) {
	arguments := in.arguments.Text
	if slices.Contains(in.options, "--unset") {
		for name := range strings.FieldsSeq(arguments) {
			d.set(name, nil)
		}
		return
	}
	if name, rest := cutDockerWord(arguments, d.escape); !strings.Contains(name, "=") {
		d.set(name, d.expand(rest))
		return
	}
	values := scope{} // they are all worked out before any is set
	for arguments != "" {
		var word string
		word, arguments = cutDockerWord(arguments, d.escape)
		name, text, _ := strings.Cut(word, "=")
		values[strings.Trim(name, `"'`)] = d.expand(text)
	}
	for name, v := range values {
		d.set(name, v)
	}
}

func (d *dockerfile) readArg(arguments string) {
	for arguments != "" {
		var word string
		word, arguments = cutDockerWord(arguments, d.escape)
		name, text, hasDefault := strings.Cut(word, "=")
		v := d.expand(text)
		if !hasDefault && d.globals != nil {
			v = d.globals.variables[name]
			d.current.sure[name] = d.current.sure[name] || d.globals.sure[name]
		}
		switch {
		case isOfBuilder(name):
			d.set(name, valueOf(given, name))
		case !v.isBlank():
			d.set(name, v)
		case hasDefault || v != nil: // the caller may give another
			d.set(name, valueOf(optional, name))
		default:
			d.declared[name] = true
		}
	}
}

func (d *dockerfile) run(in *instruction) {
	code, shell := in.script(), d.current.shell
	variables := scope{}
	for _, name := range usageOf(code.Text).read {
		if v := d.valueOf(name); v != nil && name != "HOME" && name != "PWD" {
			variables[name] = v
		}
	}
	for _, name := range in.secrets() {
		variables[name] = valueOf(given, name)
	}
	r := runner{env: environment{d.current.variables, variables}, disposable: true, lenient: d.current.mayBeWindows}
	if argv := in.argv(); argv != nil {
		d.found.runShellIn(argv, r, func(string) []hole { return nil })
		return
	}
	if shebang, isProgram := strings.CutPrefix(code.Text, "#!"); isProgram {
		line, _, _ := strings.Cut(shebang, "\n")
		shell = slices.DeleteFunc(strings.Fields(line), func(word string) bool { return word == "-S" })
	}
	if len(shell) == 0 {
		return
	}
	var isShell bool
	if r.start, isShell = startFor(shell); isShell {
		d.found.run(r, code, nil)
		for _, name := range tasks.Required(shell, code.Text) {
			d.current.sure[name] = true
		}
	}
}

// script returns the code of a RUN. A here-document that stands alone is that code; any others are left to the shell.
func (in *instruction) script() *Snippet {
	if len(in.documents) == 0 {
		return in.arguments
	}
	words := strings.Fields(in.arguments.Text)
	if strings.HasPrefix(words[0], "<<") && (len(words) == 1 || len(words) == 2 && words[0] == "<<") {
		return in.documents[0].lines
	}
	code := &Snippet{Escape: verbatim}
	code.addPart(in.arguments, 0, len(in.arguments.Text))
	for _, document := range in.documents {
		code.add("\n")
		code.addPart(document.lines, 0, len(document.lines.Text))
		code.addPart(document.end, 0, len(document.end.Text))
	}
	return code
}

// secrets returns the variables that `--mount=type=secret,env=NAME` sets.
func (in *instruction) secrets() (names []string) {
	for _, option := range in.options {
		for field := range strings.SplitSeq(strings.TrimPrefix(option, "--mount="), ",") {
			if name, found := strings.CutPrefix(strings.Trim(field, `"'`), "env="); found {
				names = append(names, name)
			}
		}
	}
	return names
}

// argv returns the words of an instruction that is a JSON list of them, or nil.
func (in *instruction) argv() (words []*Snippet) {
	text, at := in.arguments.Text, 0
	for _, value := range jsonWords(text) {
		at += strings.IndexByte(text[at:], '"') + 1
		word := decoded(text, at, value, true)
		for i, p := range word.places {
			word.places[i] = place{in.arguments.places[min(int(p.start), len(text)-1)].start, in.arguments.places[max(p.end, 1)-1].end}
		}
		for ; at < len(text) && text[at] != '"'; at++ {
			if text[at] == '\\' {
				at++
			}
		}
		words, at = append(words, word), min(at+1, len(text))
	}
	return words
}

func jsonWords(text string) []string {
	var words []string
	if !strings.HasPrefix(text, "[") || json.Unmarshal([]byte(text), &words) != nil {
		return nil
	}
	return words
}
