package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
)

// distinct orders findings, and keeps one of those that a reader would take for the same. Two jobs can share their
// code, two callers a line of a library, and two hazards a word: whoever mends the worse one looks at that word.
func (l Linter) distinct(findings []analyzer.Finding, text string) []analyzer.Finding {
	slices.SortStableFunc(findings, func(a, b analyzer.Finding) int {
		return cmp.Or(a.Span.Start-b.Span.Start, cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Rule.ID, b.Rule.ID))
	})
	var kept []analyzer.Finding
	for _, f := range findings {
		if len(kept) == 0 || !l.repeats(f, kept[len(kept)-1], text) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (l Linter) repeats(f, earlier analyzer.Finding, text string) bool {
	switch {
	case f.File != earlier.File || (f.File != "" && f.Caller.Span != earlier.Caller.Span):
		return false
	case f.Span.Start == earlier.Span.Start:
		isSameWord := f.Span == earlier.Span && f.Rule.Class == analyzer.Hazard && earlier.Rule.Class == analyzer.Hazard
		return f.Rule == earlier.Rule || (isSameWord && !l.showsEachHazard)
	default:
		return f.Rule.ID == codeInjectionID && f.Message == earlier.Message && !strings.Contains(text[earlier.Span.Start:f.Span.Start], "\n")
	}
}
