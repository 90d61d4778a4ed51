package justfile

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// A scope is the arguments of one recipe.
type scope map[string]string

// expression returns the value of the expression at the start of t, and the tokens after it.
func (j *run) expression(t tokens, s scope) (string, tokens) {
	defer j.Leave()
	if !j.Enter() || !j.Spend(4*len(t)) {
		return taskfile.Unknown, nil
	}
	if t.at(0) == "if" {
		return j.conditional(t[1:], s)
	}
	text := ""
	if t.at(0) != "/" {
		end := t.valueEnd()
		text, t = j.value(t[:end], s), t[end:]
	}
	operator := t.at(0)
	if !slices.Contains([]string{"+", "/", "||", "&&"}, operator) {
		return text, t
	}
	right, rest := j.expression(t[1:], s)
	switch {
	case !j.Fits(len(text)+len(right)) || !j.Spend(len(text)+len(right)):
		return taskfile.Unknown, rest
	case operator == "&&" && !taskfile.IsKnown(text):
		return j.OneOf(right, ""), rest
	case operator == "||" && !taskfile.IsKnown(text):
		return j.OneOf(text, right), rest
	case operator == "&&" && text == "", operator == "||" && text != "":
		return text, rest
	case len(operator) > 1:
		return right, rest
	case operator == "/":
		return text + "/" + right, rest
	default:
		return text + right, rest
	}
}

func (j *run) conditional(t tokens, s scope) (string, tokens) {
	left, t := j.expression(t, s)
	operator := t.at(0)
	right, t := j.expression(t[min(1, len(t)):], s)
	j.noteTested(left + right)
	end := t.valueEnd()
	then, otherwise := t[:end], t[min(end+1, len(t)):]
	if otherwise.at(0) != "if" {
		otherwise = otherwise[:otherwise.valueEnd()]
	}
	rest := t[min(end+1+len(otherwise), len(t)):]
	if !taskfile.IsKnown(left+right) || operator != "==" && operator != "!=" {
		defer j.suppose(true)()
		one, _ := j.expression(then, s)
		other, _ := j.expression(otherwise, s)
		return j.OneOf(one, other), rest
	}
	if (left == right) != (operator == "==") {
		then = otherwise
	}
	text, _ := j.expression(then, s)
	return text, rest
}

func (j *run) value(t tokens, s scope) string {
	first := t.at(0)
	switch {
	case first == "":
		return ""
	case first == "(" || first == "{":
		text, _ := j.expression(t[1:], s)
		return text
	case first[0] == '`':
		j.add(taskfile.Command{Code: j.inShell(unquoted(first)), Dir: j.dir, MayFail: true})
		return taskfile.Unknown
	case first[0] == '\'':
		return unquoted(first)
	case first[0] == '"':
		return strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`).Replace(unquoted(first))
	case len(t) > 1:
		var args []string
		for rest := t[2:]; len(rest) > 1; rest = rest[min(1, len(rest)):] {
			var arg string
			arg, rest = j.expression(rest, s)
			args = append(args, arg)
		}
		return j.function(first, args)
	}
	if text, ok := s[first]; ok {
		return text
	}
	return j.variable(first)
}

func unquoted(token string) string {
	quote := quoteOf(token)
	return strings.TrimSuffix(token[len(quote):], quote)
}

func (j *run) variable(name string) string {
	if text, ok := j.values[name]; ok {
		return text
	}
	j.values[name] = taskfile.Unknown // also while it is worked out, which ends a cycle
	if expression, defined := j.variables[name]; defined {
		if text, rest := j.expression(expression, nil); len(rest) == 0 {
			j.values[name] = j.named(name, text)
		}
	}
	return j.values[name]
}

func (j *run) function(name string, args []string) string {
	first := tokens(args).at(0)
	if name == "assert" {
		j.noteTested(first)
	}
	if name == "quote" && j.isSurvey() {
		return "'" + strings.ReplaceAll(first, "'", `'\''`) + "'"
	}
	if name == "shell" {
		j.add(taskfile.Command{Code: j.inShell(first), Dir: j.dir, Params: args, MayFail: true})
	}
	if !taskfile.IsKnown(first) {
		return taskfile.Unknown
	}
	switch strings.Replace(name, "_directory", "_dir", 1) {
	case "justfile_dir", "source_dir":
		return path.Dir(j.file)
	case "justfile", "source_file":
		return j.file
	case "invocation_dir":
		return j.Host.Dir
	case "just_executable":
		return "just"
	case "home_dir":
		return j.getenv([]string{"HOME"})
	case "env", "env_var", "env_var_or_default":
		return j.getenv(args)
	case "quote":
		return quote.Shell(first)
	case "trim":
		return strings.TrimSpace(first)
	case "parent_dir":
		return path.Dir(first)
	case "join":
		if !slices.ContainsFunc(args[min(1, len(args)):], path.IsAbs) {
			return strings.Join(args, "/")
		}
	}
	return taskfile.Unknown
}

func (j *run) loadsDotenv() bool {
	return slices.ContainsFunc([]string{"dotenv-load", "dotenv-path", "dotenv-filename", "dotenv-required", "dotenv-command"}, j.isSet)
}

func (j *run) getenv(args tokens) string {
	if text, isSet := j.Host.Getenv(args.at(0)); isSet {
		return text
	}
	// A .env file is not read.
	if len(args) < 2 || args[1] == "" && j.loadsDotenv() {
		return taskfile.Unknown
	}
	return j.named(args[0], args[1])
}

// interpolate fills in each {{ … }} of a line.
func (j *run) interpolate(line string, s scope) string {
	var out strings.Builder
	for line != "" {
		text, size, _ := j.nextPiece(line, s)
		if out.WriteString(text); !j.Fits(out.Len()) {
			return taskfile.Unknown
		}
		line = line[size:]
	}
	return out.String()
}

// nextPiece returns the value and the size of the plain text or the {{ … }} that a line starts with.
func (j *run) nextPiece(line string, s scope) (text string, size int, isPlain bool) {
	if before, _, _ := strings.Cut(line, "{{"); before != "" {
		return before, len(before), true
	}
	if strings.HasPrefix(line, "{{{{") {
		return "{{", len("{{{{"), false
	}
	expression, end := scan(line, len("{{"), "}}")
	text, rest := j.expression(expression, s)
	if len(rest) > 0 || !j.Spend(len(text)) {
		text = taskfile.Unknown
	}
	return text, end, false
}
