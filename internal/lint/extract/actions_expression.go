package extract

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// addWithExpressions puts a word that behaves alike in the place of each ${{ … }}.
func addWithExpressions(s, code *Snippet) {
	for at := 0; ; {
		before, rest, opens := strings.Cut(code.Text[at:], "${{")
		expression, _, closes := strings.Cut(rest, "}}")
		if !opens || !closes {
			s.addPart(code, at, len(code.Text))
			return
		}
		s.addPart(code, at, at+len(before))
		start := at + len(before)
		at = start + len("${{}}") + len(expression)
		span := place{code.places[start].start, code.places[at-1].end}
		if source := outsideSource(expression); source != "" {
			s.Injections = append(s.Injections, Injection{int(span.start), int(span.end), source})
		}
		s.addFor(standIn(expression), span)
	}
}

func standIn(expression string) string {
	expression = strings.TrimSpace(expression)
	context, _, _ := strings.Cut(expression, ".")
	name := strings.ReplaceAll(expression[strings.LastIndexByte(expression, '.')+1:], "-", "_")
	switch {
	case expression == "github.workspace":
		return "${PWD}"
	case expression == "runner.temp":
		return "/tmp/runner"
	case wordlist.Has("env inputs vars steps needs", context) && syntax.ValidName(name) && !strings.Contains(expression, " "):
		return "${" + name + "}" // it is empty when nothing has set it
	default:
		return "value"
	}
}

// outsideSource returns the part of an expression that anyone who can open an issue or a pull request chooses; "" for none.
func outsideSource(expression string) string {
	// A comparison yields only true or false, and what stands before && is one.
	if at := strings.LastIndex(expression, "&&"); at >= 0 {
		expression = expression[at:]
	}
	lower := strings.ToLower(expression)
	tests := []string{"==", "!=", "contains(", "startswith(", "endswith("}
	if slices.ContainsFunc(tests, func(test string) bool { return strings.Contains(lower, test) }) {
		return ""
	}
	dotted := strings.NewReplacer("['", ".", "']", "").Replace(lower)
	for _, word := range strings.FieldsFunc(dotted, func(r rune) bool { return strings.ContainsRune(" \t\n(),|&!", r) }) {
		isFree := func(field string) bool { return strings.HasSuffix(word, "."+field) }
		if word == "github.head_ref" || word == "github.event" ||
			(strings.HasPrefix(word, "github.event.") && slices.ContainsFunc(freeText, isFree)) {
			return word
		}
	}
	return ""
}

// freeText are the fields of an event whose text its author chooses.
var freeText = []string{
	"title", "body", "message", "page_name", "head_branch", "head.ref", "head.label", "head.repo.default_branch", "head.repo.description",
	"author.name", "author.email", "committer.name", "committer.email", "display_title", "issue", "comment", "pull_request",
}
