package rules

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var uncheckedMkdir = &analyzer.Rule{
	ID: "unchecked-mkdir", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "end the destination with a slash, and check the mkdir",
	Bad:    []string{"mkdir albums/summer\nfor photo in *.jpg; do mv \"$photo\" albums/summer; done"},
	Good:   []string{"mkdir albums/summer\nfor photo in *.jpg; do mv \"$photo\" albums/summer/; done"},
	Analyzer: &analysis.Analyzer{
		Name: "uncheckedmkdir", Requires: needsEffects,
		Run: each(checkUncheckedMkdir, effect.Write),
		Doc: `moving files one by one into a folder that may not have been made

If mkdir fails, the folder is missing, and mv takes its name for the new name of the
file. Each file then replaces the one before it, and only the last is left.`,
	},
}

func checkUncheckedMkdir(pass *analysis.Pass, e *effect.Effect) {
	failure := e.Unchecked
	if failure == nil || failure.Kind != effect.MkdirFails || !e.Traits.Has(effect.Renamed) {
		return
	}
	// A variable that only may hold the same folder is chosen by logic that is not followed.
	sameOperand := func(word string) bool {
		return strings.Trim(word, `"/`) == strings.Trim(analyzer.Text(pass, e.Span), `"/`)
	}
	if !slices.ContainsFunc(strings.Fields(analyzer.Text(pass, failure.Span)), sameOperand) && e.Target.Zone == effect.Unknown {
		return
	}
	message := fmt.Sprintf("moves each file over the last, as %s, if mkdir fails", analyzer.Text(pass, e.Span))
	reportFix(pass, e, fileHarm(e), message, exitOnFailure(pass, failure), at(failure.Span, "the script goes on if this fails"))
}
