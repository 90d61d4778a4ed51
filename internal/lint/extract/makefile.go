package extract

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/taskfile/makefile"
)

// variables are what a Makefile defines, wherever in it.
type variables struct {
	values map[string]string
	// isPartial is set when other files can define more.
	isPartial bool
	// budget is how many more references may be expanded.
	budget int
}

// longestValue is the length past which a variable stands for a plain word.
const longestValue = 4 << 10

func readMakefile(text string, found *collection) error {
	statements := makefile.Parse(strings.Replace(text, "\uFEFF", "   ", 1))
	v := &variables{budget: 1_000_000, values: map[string]string{
		"RM": "rm -f", "MAKE": "make", "CC": "cc", "CXX": "c++", "AR": "ar", "CURDIR": "$${PWD}", "PWD": "$${PWD}", "HOME": "$${HOME}",
		"DESTDIR": "", "SHELL": "/bin/sh", ".SHELLFLAGS": "-c",
	}}
	var recipes [][]makefile.Statement
	inRule, inDefine, oneShell := false, false, false
	for _, statement := range statements {
		line, _, _ := strings.Cut(strings.TrimSpace(statement.Text), "#")
		words := append(strings.Fields(line), "", "")
		switch {
		case inDefine:
			inDefine = words[0] != "endef"
		case statement.Tabbed && inRule:
			recipes[len(recipes)-1] = append(recipes[len(recipes)-1], statement)
		case words[0] == "define":
			v.values[words[1]], inDefine = "value", true
		case strings.HasSuffix(words[0], "include"):
			v.isPartial = true
		case line == "" || slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"}, words[0]):
			v.noteTested(line)
		case v.define(line):
			inRule = inRule && strings.Contains(strings.SplitN(line, "=", 2)[0], ": ")
		case strings.Contains(line, ":"):
			recipes = append(recipes, nil)
			inRule = true
			oneShell = oneShell || strings.HasPrefix(line, ".ONESHELL")
		}
	}
	start, isShell := startFor(append(strings.Fields(v.expanded("$(SHELL) $(.SHELLFLAGS)", 0)), "sh"))
	for _, recipe := range recipes {
		size := 1
		if oneShell {
			size = max(1, len(recipe))
		}
		for statements := range slices.Chunk(recipe, size) {
			if !isShell || found.isFull() {
				return nil
			}
			s := Snippet{Lenient: true, Escape: func(code string) string { return strings.ReplaceAll(code, "$", "$$") }}
			s.add(start)
			for _, statement := range statements {
				v.addLine(&s, statement)
			}
			found.add(s)
		}
	}
	return nil
}

// noteTested takes a variable that the Makefile tests for one that it has made sure of.
func (v *variables) noteTested(condition string) {
	for _, name := range strings.FieldsFunc(condition, func(r rune) bool { return strings.ContainsRune(" \t$(){},'\"", r) }) {
		if _, defined := v.values[name]; !defined {
			v.values[name] = "value"
		}
	}
}

// define records a line that is an assignment, also one for a single target, and reports whether it is.
func (v *variables) define(line string) bool {
	left, value, assigns := strings.Cut(line, "=")
	names := strings.Fields(strings.TrimRight(left, ":?+! \t"))
	if !assigns || len(names) == 0 {
		return false
	}
	name := names[len(names)-1]
	value = strings.TrimSpace(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(value))
	switch {
	case strings.HasSuffix(left, "!"):
		v.values[name] = "value"
	case strings.HasSuffix(left, "+"):
		if len(v.values[name]) <= longestValue {
			v.values[name] += " " + value
		}
	case strings.Contains(value, "("+name+")"): // it is made from what it was
	case value != "" || v.values[name] == "":
		v.values[name] = value
	}
	return true
}

// reference returns the length and the inside of the $… that a text starts with.
func reference(text string) (length int, inside string) {
	if len(text) < 2 {
		return len(text), "$"
	}
	opener := strings.IndexByte("({", text[1])
	if opener < 0 {
		return 2, text[1:2]
	}
	for i, depth := 1, 0; i < len(text); i++ {
		switch text[i] {
		case text[1]:
			depth++
		case ")}"[opener]:
			depth--
			if depth == 0 {
				return i + 1, text[2:i]
			}
		}
	}
	return len(text), "("
}

// standIn returns the shell code for one reference. What cannot be worked out is a plain word.
func (v *variables) standIn(inside string, depth int) string {
	const deepest = 12
	value, defined := v.values[inside]
	v.budget -= 1 + len(value)/stride
	switch {
	case inside == "$":
		return "$"
	case defined && depth < deepest && v.budget > 0:
		if code := v.expanded(value, depth+1); len(code) <= longestValue && (code != "" || inside == "DESTDIR") {
			return code
		}
		return "value"
	case !defined && !v.isPartial && syntax.ValidName(inside):
		return "${" + inside + "}" // make takes it from the environment, or else leaves it empty
	default:
		return "value"
	}
}

func (v *variables) expanded(text string, depth int) string {
	var code strings.Builder
	for {
		before, _, found := strings.Cut(text, "$")
		code.WriteString(before)
		if !found || code.Len() > 64<<10 {
			return code.String()
		}
		length, inside := reference(text[len(before):])
		code.WriteString(v.standIn(inside, depth))
		text = text[len(before)+length:]
	}
}

func (v *variables) addLine(s *Snippet, statement makefile.Statement) {
	for text := strings.TrimLeft(statement.Text, "@-+ \t"); text != "" && len(s.Text) <= maxCode; {
		offset := statement.Offset + len(statement.Text) - len(text)
		literal, _, _ := strings.Cut(text, "$")
		length := len(literal)
		if length > 0 {
			s.addAt(literal, offset)
		} else {
			var inside string
			length, inside = reference(text)
			code := v.standIn(inside, 0)
			if strings.HasSuffix(s.Text, "\n") {
				code = strings.TrimLeft(code, "@-+")
			}
			s.addFor(code, place{int32(offset), int32(offset + length)})
		}
		text = text[length:]
	}
	s.add("\n")
}
