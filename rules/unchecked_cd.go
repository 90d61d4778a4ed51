package rules

import (
	"path"
	"strings"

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

If cd fails, the script goes on in the old folder, and deletes or changes what is
there instead.

Nothing is reported if the script checks the cd with &&, || exit, if or set -e, or
if the folder is known to exist. Removing one named file, or build output such as
dist, is not reported either.`,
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
	// A script that cleans up may well count on going on without the folder, unless that wipes another.
	// In a function, exit may end a login shell, or a run that another caller would have gone on with.
	isInFunction := hasStep(e, effect.Called) || mentions(analyzer.Text(pass, cd.Span), "$1 ${1 $@")
	fix := exitOnFailure(pass, cd).safeIf(target.Covers != effect.NoLandmark && e.Kind == effect.Delete && !isInFunction)
	weight := analyzer.Weight{Harm: accidentHarm(e), Confidence: lowIf(!isLikelyElsewhere(pass, e) || isDismissed(pass, cd.Span, "SC2164"))}
	reportWeighed(pass, e, weight, message, fix, at(cd.Span, "the script goes on if this fails"))
}

// isLikelyElsewhere reports whether the wrong folder is apt to hold what an effect takes: it takes
// anything, all files of a type, or a plain word such as data. A name with a version in it is only where it was made.
func isLikelyElsewhere(pass *analysis.Pass, e *effect.Effect) bool {
	parts := e.Target.Place().Base().Parts()
	switch {
	case e.Kind == effect.Discard:
		// There is work to lose only in the caller's own checkout, and only to a command that takes all of it.
		return wholeFolder(e.Target) == analyzer.LayoutOf(pass).Workspace && e.User == "" && e.Traits.Has(effect.Uncommitted|effect.Untracked)
	case e.Target.Covers != effect.NoLandmark || sweepsAnyName(e):
		return true
	case e.Target.Zone != effect.Workspace && path.IsAbs(e.Target.Name) && !strings.Contains(e.Target.Name, "$"):
		return false // the script has chosen that folder too
	case len(parts) != 1:
		return false
	case parts[0].Kind == effect.Glob:
		// Installers download archives, unpack them and delete them again.
		return strings.HasPrefix(parts[0].Text, "*") && !e.Target.Partial && strings.Count(e.Target.Name, "/") <= 1 &&
			!hasWord(parts[0].Text, "tar tgz zip deb rpm z")
	default:
		return effect.IsDataName(parts[0].Text) || isAmong("src lib bin etc usr var config docs logs .git", parts[0].Text)
	}
}
