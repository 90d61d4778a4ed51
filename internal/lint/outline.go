package lint

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/lint/extract"
)

// An outline is where a file's code, comments and commands lie.
type outline struct {
	code, commands []effect.Span
	comments       map[int]bool
	headerEnd      int
}

func outlineOf(text string, snippets []extract.Snippet) outline {
	o := outline{comments: map[int]bool{}, headerEnd: len(header(text))}
	for i := range snippets {
		s := &snippets[i]
		file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(strings.Replace(s.Text, "\uFEFF", "   ", 1)), "")
		start, end, placed := s.Locate(0, len(s.Text))
		if err != nil || !placed {
			continue
		}
		o.code = append(o.code, effect.Span{Start: start, End: end})
		syntax.Walk(file, func(node syntax.Node) bool {
			switch node.(type) {
			case *syntax.Comment:
				start, _, _ := s.Locate(int(node.Pos().Offset()), int(node.End().Offset()))
				o.comments[start] = true
			case *syntax.Stmt:
				if start, end, ok := s.Locate(int(node.Pos().Offset()), int(node.End().Offset())); ok {
					o.commands = append(o.commands, effect.Span{Start: start, End: end})
				}
			}
			return true
		})
	}
	byStart := func(a, b effect.Span) int { return a.Start - b.Start }
	slices.SortStableFunc(o.commands, byStart)
	slices.SortStableFunc(o.code, byStart)
	return o
}

// scope returns what a comment covers, given the span from its mark to the end of its line, and false if it is only text.
func (o outline) scope(text string, comment effect.Span, wholeFile bool) (effect.Span, bool) {
	lineStart := strings.LastIndexAny(text[:comment.Start], "\r\n") + 1
	stands := strings.Trim(text[lineStart:comment.Start], " \t@\uFEFF") == ""
	inCode := slices.ContainsFunc(o.code, func(code effect.Span) bool { return code.Start <= comment.Start && comment.Start < code.End })
	continues := strings.HasSuffix(strings.TrimRight(text[:lineStart], "\r\n"), `\`)
	// A Dockerfile's comments can stand in the middle of a command, and are no part of it.
	if inCode && !o.comments[comment.Start] && !continues {
		return comment, false
	}
	rest := strings.TrimLeft(text[comment.End:], " \t\r\n")
	isHeading := comment.End <= o.headerEnd && strings.Count(text[comment.End:len(text)-len(rest)], "\n") > 1
	if wholeFile || isHeading {
		return effect.Span{End: len(text) + 1}, true
	}
	scope := effect.Span{Start: lineStart, End: comment.End}
	from := lineStart
	if stands {
		from, scope.End = comment.End, lineEnd(text, len(text)-len(rest))
	}
	next := o.commands
	if stands && !inCode {
		next = o.code
	}
	at, _ := slices.BinarySearchFunc(next, from, func(span effect.Span, from int) int { return span.Start - from })
	if at < len(next) && (stands || next[at].Start < comment.Start) {
		scope.End = max(scope.End, next[at].End)
	}
	if !stands && continues { // the last line of a command can carry its comment
		for _, command := range o.commands {
			if command.End > lineStart && command.End <= comment.Start {
				scope.Start = min(scope.Start, command.Start)
			}
		}
	}
	return scope, true
}
