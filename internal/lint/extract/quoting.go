package extract

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A quoting is what the shell makes of the text at one place in some code.
type quoting uint8

const (
	// unexpanded is where no variable can stand, as in the name of one.
	unexpanded quoting = iota
	expanded
	singleQuoted
	// inert is a comment, or a quoted here-document that is only copied. It takes a new line to get out of it.
	inert
)

// parsed returns nil for code that is not valid, or so long that its nesting could exhaust the stack.
func parsed(code string) *syntax.File {
	const longest = 32 << 10
	if len(code) > longest {
		return nil
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(code), "")
	if err != nil {
		return nil
	}
	return file
}

// quotings has the quoting of each byte of some code.
type quotings []quoting

func quotingsOf(code string) quotings {
	q := make(quotings, len(code))
	if file := parsed(code); file != nil {
		syntax.Walk(file, q.visit)
	}
	return q
}

func (q quotings) mark(node syntax.Node, as quoting) {
	for i := int(node.Pos().Offset()); i < min(int(node.End().Offset()), len(q)); i++ {
		q[i] = as
	}
}

func (q quotings) markLiterals(parts []syntax.WordPart) {
	for _, part := range parts {
		if _, isLiteral := part.(*syntax.Lit); isLiteral {
			q.mark(part, expanded)
		}
	}
}

func (q quotings) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Comment:
		q.mark(node, inert)
	case *syntax.Word:
		q.markLiterals(node.Parts)
	case *syntax.DblQuoted:
		q.markLiterals(node.Parts)
	case *syntax.SglQuoted:
		if !node.Dollar {
			q.mark(node, singleQuoted)
		}
	case *syntax.Redirect:
		return !isQuotedDocument(node)
	case *syntax.Stmt:
		for _, redirect := range node.Redirs {
			if isQuotedDocument(redirect) && wordlist.Has("cat tee jq read", programOf(node)) {
				q.mark(redirect.Hdoc, inert)
			}
		}
	}
	return true
}

func isQuotedDocument(redirect *syntax.Redirect) bool {
	if redirect.Hdoc == nil {
		return false
	}
	delimiter := redirect.Word.Lit()
	return delimiter == "" || strings.Contains(delimiter, `\`)
}

// programOf returns the name in a simple command, and "" for any other.
func programOf(statement *syntax.Stmt) string {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}
