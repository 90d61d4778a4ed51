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

In a loop, in xargs or in find, each file replaces the one before it, and only the
last is left. The rule reports a destination that has a file's extension. It also
reports a relative one, unless the script or the project shows that it is a folder.`,
	},
}

func checkSameDestination(pass *analysis.Pass, e *effect.Effect) {
	if hasStep(e, effect.OverLast) && e.Target.Zone != effect.Temp {
		report(pass, e, analyzer.Slight, fmt.Sprintf("puts each file over the last, as %s, unless that is a folder", e.Target))
	}
}
