package rules

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// isDismissed reports whether a comment right above a command turns off one of ShellCheck's warnings. Its author has then been told.
func isDismissed(pass *analysis.Pass, command effect.Span, code string) bool {
	lines := strings.Split(textBefore(pass, command), "\n")
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !isComment {
			break
		}
		if strings.Contains(comment, "shellcheck ") && strings.Contains(comment, "disable=") && strings.Contains(comment, code) {
			return true
		}
	}
	return false
}

// textBefore returns some lines before a span. It narrows until it lies within the span's own file.
func textBefore(pass *analysis.Pass, span effect.Span) string {
	for reach := min(span.Start, 512); reach > 0; reach /= 2 {
		if text := analyzer.Text(pass, effect.Span{Start: span.Start - reach, End: span.Start}); len(text) == reach {
			return text
		}
	}
	return ""
}
