package extract

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/base/varname"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// exports are the variables that a step hands to later ones, as lines in a file such as $GITHUB_ENV.
type exports struct {
	values scope
	// setsAny says that it writes names that cannot be told.
	setsAny bool

	// open is the variable whose value, begun by NAME<<END, goes on up to the line end.
	open string
	end  value
}

// exportsOf returns what some code writes to the file that a variable names.
func exportsOf(code, file string) *exports {
	x := &exports{values: scope{}, setsAny: runsScript(code)}
	mentions := strings.Count(code, file)
	if mentions == 0 {
		return x
	}
	if tree := parsed(code); tree != nil {
		syntax.Walk(tree, func(node syntax.Node) bool {
			if writer := writerTo(node, file); writer != nil {
				mentions--
				x.addOutput(writer)
			}
			return true
		})
	}
	x.setsAny = x.setsAny || mentions > 0
	return x
}

// runsScript reports whether some code names a script, which may write to the file as well.
func runsScript(code string) bool {
	for word := range strings.FieldsSeq(code) {
		word = strings.TrimRight(word, `"';)`)
		if wordlist.Has(".sh .bash .py .js .mjs .ts .rb .ps1", word[max(strings.LastIndexByte(word, '.'), 0):]) {
			return true
		}
	}
	return false
}

// writerTo returns the statement whose output a node sends to the file, by a redirection or through tee.
func writerTo(node syntax.Node, file string) *syntax.Stmt {
	isFile := func(word *syntax.Word) bool { return slices.Equal(textOf(word.Parts), valueOf(inherited, file)) }
	switch node := node.(type) {
	case *syntax.Stmt:
		if slices.ContainsFunc(node.Redirs, func(r *syntax.Redirect) bool { return r.Op != syntax.RdrIn && isFile(r.Word) }) {
			return node
		}
	case *syntax.BinaryCmd:
		if node.Op == syntax.Pipe && programOf(node.Y) == "tee" && slices.ContainsFunc(node.Y.Cmd.(*syntax.CallExpr).Args, isFile) {
			return node.X
		}
	}
	return nil
}

func (x *exports) addOutput(writer *syntax.Stmt) {
	syntax.Walk(writer, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			_, isWord := node.(*syntax.Word)
			return !isWord
		}
		call, isCall := statement.Cmd.(*syntax.CallExpr)
		if isCall && len(call.Args) > 0 {
			x.addText(printedBy(statement, call.Args[1:]))
		}
		return !isCall
	})
}

// printedBy returns the output of a simple command.
func printedBy(statement *syntax.Stmt, arguments []*syntax.Word) value {
	for len(arguments) > 0 && wordlist.Has("-e -n --", arguments[0].Lit()) {
		arguments = arguments[1:]
	}
	document := slices.IndexFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Hdoc != nil })
	switch program := programOf(statement); {
	case program == "printf" && len(arguments) > 0:
		return printedWith(textOf(arguments[0].Parts), arguments[1:])
	case program == "echo":
		var text value
		for i, argument := range arguments {
			if i > 0 {
				text = append(text, piece{literal, " "})
			}
			text = append(text, textOf(argument.Parts)...)
		}
		return text
	case program == "cat" && len(arguments) == 0 && document >= 0:
		return textOf(statement.Redirs[document].Hdoc.Parts)
	case wordlist.Has("[ test true :", program):
		return nil
	default:
		return valueOf(given, program)
	}
}

// printedWith returns the output of printf. Arguments that its format has no %s for make a line that cannot be told.
func printedWith(format value, arguments []*syntax.Word) value {
	var text value
	for _, p := range format {
		for p.kind == literal && len(arguments) > 0 && strings.Contains(p.text, "%s") {
			before, after, _ := strings.Cut(p.text, "%s")
			text = append(append(text, piece{literal, before}), textOf(arguments[0].Parts)...)
			p.text, arguments = after, arguments[1:]
		}
		text = append(text, p)
	}
	if len(arguments) > 0 {
		text = append(text, piece{literal, "\n"}, piece{kind: given})
	}
	return text
}

func textOf(parts []syntax.WordPart) value {
	var text value
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text = append(text, piece{literal, part.Value})
		case *syntax.SglQuoted:
			text = append(text, piece{literal, part.Value})
		case *syntax.DblQuoted:
			text = append(text, textOf(part.Parts)...)
		case *syntax.ParamExp:
			if part.Param != nil && !part.Length && part.Repl == nil && part.Exp == nil {
				text = append(text, piece{inherited, part.Param.Value})
			} else {
				text = append(text, piece{kind: given})
			}
		default:
			text = append(text, piece{kind: given})
		}
	}
	return text
}

func (x *exports) addText(text value) {
	var line value
	for _, p := range text {
		if p.kind != literal {
			line = append(line, p)
			continue
		}
		for i, part := range strings.Split(strings.ReplaceAll(p.text, `\n`, "\n"), "\n") {
			if i > 0 {
				x.addLine(line)
				line = nil
			}
			if strings.TrimSpace(part) != "" {
				line = append(line, piece{literal, part})
			}
		}
	}
	x.addLine(line)
}

func (x *exports) addLine(line value) {
	switch {
	case len(line) == 0:
	case x.open != "" && slices.Equal(line, x.end):
		x.open = ""
	case x.open != "":
		x.values[x.open] = append(x.values[x.open], line...)
	case line[0].kind != literal:
		x.setsAny = true
	default:
		text := strings.TrimPrefix(strings.TrimSpace(line[0].text), "export ")
		name := varname.Leading(text, "-")
		if end, opens := strings.CutPrefix(text[len(name):], "<<"); opens {
			x.open, x.end = name, slices.DeleteFunc(slices.Concat(valueOf(literal, end), line[1:]), func(p piece) bool { return p == piece{} })
		} else if !strings.HasPrefix(text[len(name):], "=") {
			x.setsAny = true
			return
		}
		x.values[name] = slices.Clone(line[1:])
	}
}
