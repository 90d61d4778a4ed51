package rules

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var sameDestination = &analyzer.Rule{
	ID: "same-destination", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:       "give each file a name of its own, or end a folder's name with a slash",
	UsualInTests: true,
	Bad: []string{
		`find . -name '*.mkv' -exec mv {} films \;`,
		`for scan in *.png; do n=1; mv "$scan" "../page$n.png"; n=$((n + 1)); done`,
	},
	Good: []string{
		`find . -name '*.mkv' -exec mv {} films/ \;`,
		`n=1; for scan in *.png; do mv "$scan" "../page$n.png"; n=$((n + 1)); done`,
	},
	Analyzer: &analysis.Analyzer{
		Name: "samedestination", Requires: needsEffects,
		Run: each(checkSameDestination, effect.Write),
		Doc: `many files moved or copied onto one name

Each round of a loop, of xargs or of find replaces the file of the round before,
and one is left of them all. The rule reports a name with the extension of a file,
and a relative one that neither the script nor the project shows to be a folder.`,
	},
}

func checkSameDestination(pass *analysis.Pass, e *effect.Effect) {
	if hasStep(e, effect.OverLast) && e.Target.Zone != effect.Temp {
		report(pass, e, analyzer.Slight, fmt.Sprintf("puts each file over the last, as %s, unless that is a folder", e.Target))
	}
}
