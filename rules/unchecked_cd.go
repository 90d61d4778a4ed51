package rules

import (
	"path"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var uncheckedCd = &analyzer.Rule{
	ID: "unchecked-cd", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "check the cd, as in: cd DIR || exit",
	Bad: []string{
		"cd build\nrm -rf ./*",
		"cd out || echo \"no such folder\"\nrm -rf -- *",
		`cd /tmp/clone; git reset --hard`,
	},
	Good: []string{"cd build || exit\nrm -rf ./*", `cd out && rm -rf -- *`, "set -e\ncd out\nrm -rf -- *"},
	Analyzer: &analysis.Analyzer{
		Name: "uncheckedcd", Requires: needsEffects,
		Run: each(checkUncheckedCd, ruining...),
		Doc: `a destructive step after a cd that may have failed

When cd fails the script goes on in the old folder, and what was meant for the
new one hits that instead. &&, || exit, an if and set -e all rule this out, and
so does a folder that is known to exist. Removing one named file, or build
output such as dist, is not reported.`,
	},
}

func checkUncheckedCd(pass *analysis.Pass, e *effect.Effect) {
	if !e.When(effect.CdFails) || effect.IsRegenerableName(path.Base(e.Target.Path)) {
		return
	}
	target := e.Target
	broad := e.Kind == effect.Delete && (target.Recursive || target.Many) && !isReplaceable(target.Zone)
	losesWork := e.Kind == effect.Discard && target.Zone != effect.Temp
	if (!broad && !losesWork && target.Covers == effect.NoLandmark) || target.Zone == effect.Unknown {
		return
	}
	cd := e.Condition
	message := e.String()
	if target.Covers == effect.NoLandmark && e.Kind == effect.Delete {
		message = e.Action() + " in the wrong folder if " + e.Cause()
	}
	// A script that cleans up may well count on going on without the folder, unless that wipes another. In a function, exit may end a login shell.
	fix := exitOnFailure(pass, cd).safeIf(target.Covers != effect.NoLandmark && e.Kind == effect.Delete && !hasStep(e, effect.Called))
	reportFix(pass, e, accidentHarm(e), message, fix, at(cd.Span, "the script goes on if this fails"))
}
