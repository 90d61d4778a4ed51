package parse

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Outline returns where the statements and the comments lie in the source, outer statements first.
// isPlain is set for bash that the parser read without help.
func (t *Tree) Outline() (stmts, comments []effect.Span, isPlain bool) {
	// A tree is built without comments, and lower adds statements that the source does not have.
	parser := syntax.NewParser(syntax.KeepComments(true), syntax.Variant(t.Dialect.variant()))
	file, _ := parser.Parse(&guardedReader{text: t.parsed}, "")
	if t.Problem != nil {
		file = t.File // a tree that ends in an error has holes
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Comment:
			comments = append(comments, t.Span(node.Pos(), node.End()))
		case *syntax.Stmt:
			stmts = append(stmts, t.Span(node.Pos(), endOf(node)))
		}
		return true
	})
	if t.Problem != nil || t.isRepaired() {
		return stmts, comments, false
	}
	_, err := parseText(t.text, Bash)
	return stmts, comments, err == nil
}

// endOf returns the end of a statement's last word or operator. A here-document counts only if it is that.
func endOf(stmt *syntax.Stmt) syntax.Pos {
	if stmt.Semicolon.IsValid() {
		return syntax.NewPos(stmt.Semicolon.Offset()+1, stmt.Semicolon.Line(), stmt.Semicolon.Col()+1)
	}
	end := stmt.Position
	if chain, ok := stmt.Cmd.(*syntax.BinaryCmd); ok {
		end = endOf(chain.Y)
	} else if stmt.Cmd != nil {
		end = stmt.Cmd.End()
	}
	if count := len(stmt.Redirs); count > 0 && stmt.Redirs[count-1].End().After(end) {
		return stmt.Redirs[count-1].End()
	}
	return end
}
