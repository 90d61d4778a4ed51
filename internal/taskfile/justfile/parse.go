// Package justfile reads justfiles, and works out which shell commands a call
// of just would start, or which a file holds. It runs nothing.
package justfile

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// A module is a justfile with those that it imports. What does not parse is left out.
type module struct {
	recipes []*recipe
	// variables and settings hold expressions.
	variables, settings map[string]tokens
	exported            []string
	aliases             map[string]string
	// imports and submodules hold what follows `import` and `mod`.
	imports, submodules []tokens
	// assignments are where the first file defines its variables, and own counts its recipes.
	assignments []taskfile.Place
	own         int
	// hidesCode is set if an item of an unknown form can start a command.
	hidesCode bool
}

type recipe struct {
	name  string
	lines []string
	// offsets has the start of each line in its file.
	offsets      []int
	attributes   tokens
	parameters   []parameter
	dependencies tokens
}

type parameter struct {
	name     string
	fallback tokens
	// optional is set for one that takes any number of arguments, also none.
	variadic, optional, exported bool
}

// tokens are names, operators, and strings and backticks with their quotes.
type tokens []string

func (t tokens) at(i int) string {
	if i < len(t) {
		return t[i]
	}
	return ""
}

// cutPath returns the name of a recipe, such as a::b, and the tokens after it.
func (t tokens) cutPath() (string, tokens) {
	end := 1
	for t.at(end) == "::" {
		end += 2
	}
	end = min(end, len(t))
	return strings.Join(t[:end], ""), t[end:]
}

// valueEnd returns where the string, name, call or bracket at the start ends.
func (t tokens) valueEnd() int {
	end := 0
	if isName(t.at(0)) && t.at(1) == "(" {
		end++
	}
	for depth := 0; end < len(t); {
		switch t[end] {
		case "(", "{", "[":
			depth++
		case ")", "}", "]":
			depth--
		}
		end++
		if depth <= 0 {
			break
		}
	}
	return end
}

func isNameByte(b byte) bool {
	return b == '_' || b == '-' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

func isName(token string) bool { return token != "" && isNameByte(token[0]) }

// scan reads the tokens from an offset up to a terminator outside brackets, and returns the offset after that.
func scan(text string, at int, terminator string) (tokens, int) {
	var found tokens
	for depth := 0; at < len(text); {
		rest := text[at:]
		size := tokenSize(rest)
		switch {
		case depth <= 0 && strings.HasPrefix(rest, terminator):
			return found, at + len(terminator)
		case strings.IndexByte(" \t\r\n\\#", rest[0]) >= 0:
			at += size
			continue
		case strings.IndexByte("({[", rest[0]) >= 0:
			depth++
		case strings.IndexByte(")}]", rest[0]) >= 0:
			depth--
		}
		found = append(found, rest[:size])
		at += size
	}
	return found, len(text)
}

func tokenSize(text string) int {
	switch first := text[0]; {
	case first == '#':
		comment, _, _ := strings.Cut(text, "\n")
		return len(comment)
	case first == '"' || first == '\'' || first == '`':
		quote := quoteOf(text)
		for i := len(quote); i < len(text); i++ {
			if strings.HasPrefix(text[i:], quote) {
				return i + len(quote)
			}
			if first == '"' && text[i] == '\\' {
				i++
			}
		}
		return len(text)
	case isNameByte(first):
		size := 1
		for size < len(text) && isNameByte(text[size]) {
			size++
		}
		return size
	case len(text) > 1 && slices.Contains([]string{":=", "==", "!=", "=~", "!~", "&&", "||", "::", "\\\n"}, text[:2]):
		return 2
	default:
		return 1
	}
}

func quoteOf(text string) string {
	if triple := strings.Repeat(text[:1], 3); strings.HasPrefix(text, triple) {
		return triple
	}
	return text[:1]
}

// parse adds the items of a file.
func (f *module) parse(text string, isFirst bool) {
	text = taskfile.Clean(text)
	var attributes tokens
	for at := 0; at < len(text); {
		item, end := scan(text, at, "\n")
		if isFirst && slices.Contains(item, ":=") {
			f.assignments = append(f.assignments, taskfile.Range(at, end))
		}
		at = end
		switch {
		case len(item) == 0:
			continue
		case item[0] == "[":
			attributes = append(attributes, item...)
			continue
		case item[0] == "set" && (len(item) == 2 && item[1] != ":" || item.at(2) == ":="):
			f.settings[item[1]] = item[min(3, len(item)):]
		case item[0] == "alias" && item.at(2) == ":=":
			f.aliases[item[1]] = strings.Join(item[3:], "")
		case item[0] == "export" && item.at(2) == ":=":
			f.variables[item[1]] = item[3:]
			f.exported = append(f.exported, item[1])
		case item.at(1) == ":=":
			f.variables[item[0]] = item[2:]
		case item[0] == "import" && !slices.Contains(item, ":"):
			f.imports = append(f.imports, item[1:])
		case item[0] == "mod" && !slices.Contains(item, ":"):
			f.submodules = append(f.submodules, item[1:])
		case slices.Contains(item, ":"):
			r := parseHeader(item)
			r.attributes = attributes
			at = r.parseBody(text, at)
			f.recipes = append(f.recipes, r)
		case slices.ContainsFunc(item, func(token string) bool { return token[0] == '`' || token == "shell" }):
			f.hidesCode = true
		}
		attributes = nil
	}
	if isFirst {
		f.own = len(f.recipes)
	}
}

func parseHeader(header tokens) *recipe {
	if header[0] == "@" {
		header = header[1:]
	}
	r := &recipe{name: header[0]}
	var next parameter
	for header = header[1:]; len(header) > 0 && header[0] != ":"; {
		token := header[0]
		header = header[1:]
		switch token {
		case "*", "+":
			next.variadic, next.optional = true, token == "*"
		case "$":
			next.exported = true
		default:
			next.name = token
			if header.at(0) == "=" {
				end := 1 + header[1:].valueEnd()
				next.fallback, header = header[1:end], header[end:]
			}
			r.parameters = append(r.parameters, next)
			next = parameter{}
		}
	}
	r.dependencies = header[min(1, len(header)):]
	return r
}

// parseBody reads the indented lines from an offset on, and returns where they end.
func (r *recipe) parseBody(text string, at int) int {
	indentation := ""
	for at < len(text) {
		line, _, _ := strings.Cut(text[at:], "\n")
		if content := strings.TrimLeft(line, " \t"); strings.TrimSpace(content) != "" {
			if content == line {
				break
			}
			if indentation == "" {
				indentation = line[:len(line)-len(content)]
			}
			code := strings.TrimPrefix(line, indentation)
			r.lines, r.offsets = append(r.lines, code), append(r.offsets, at+len(line)-len(code))
		}
		at += len(line) + 1
	}
	return at
}
