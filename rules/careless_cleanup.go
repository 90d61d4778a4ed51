package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var carelessCleanup = &analyzer.Rule{
	ID: "careless-cleanup", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:       "make the folder without -p and stop if that fails, or delete it only if this run has made it",
	UsualInTests: true,
	Bad:          []string{"mkdir -p /srv/shop\ntar -xf shop.tar -C /srv/shop || rm -rf /srv/shop"},
	Good:         []string{"mkdir /srv/shop || exit\ntar -xf shop.tar -C /srv/shop || rm -rf /srv/shop"},
	Analyzer: &analysis.Analyzer{
		Name: "carelesscleanup", Requires: needsEffects,
		Run: each(checkCarelessCleanup, effect.Delete),
		Doc: `a clean-up that deletes a folder which was there before

mkdir -p succeeds if the folder is already there. If a later step fails, the script
deletes the folder to undo its work, and so deletes what was in it before: an
earlier installation, or the user's files. Temporary folders and build folders are
not reported.`,
	},
}

func checkCarelessCleanup(pass *analysis.Pass, e *effect.Effect) {
	before, ok := e.Step(effect.WasThere)
	if ok && e.Condition == nil && !isScratch(pass, e) {
		message := e.Action() + " to clean up, even if it was there before"
		reportWeighed(pass, e, analyzer.Weight{Harm: analyzer.Slight, Confidence: analyzer.Medium}, message, nil,
			at(before.Span, "goes on if it is already there"))
	}
}
