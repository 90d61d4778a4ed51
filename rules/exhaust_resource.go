package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var exhaustResource = &analyzer.Rule{
	ID: "exhaust-resource", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice:       "give it a bound, as with head -c or count=",
	UsualInTests: true,
	PlainAdvice:  "give it a bound",
	Bad:          []string{`spawn() { spawn | spawn & }; spawn`, `cat /dev/zero > filler.bin`},
	Good: []string{
		`walk() { for f in "$1"/*; do [ -d "$f" ] && walk "$f"; done; }; walk src`,
		`head -c 1M /dev/zero > filler.bin`,
	},
	Analyzer: &analysis.Analyzer{
		Name: "exhaustresource", Requires: needsEffects,
		Run: weighed(weighExhaustResource, effect.Exhaust),
		Doc: `a fork bomb, or an endless stream into a file

A function that always starts copies of itself brings the machine to a halt, and the
default policy denies it. A stream that fills the disk gets an ask.`,
	},
}

func weighExhaustResource(e *effect.Effect) analyzer.Harm {
	return max(analyzer.Risky, harmIf(e.Traits.Has(effect.Everything), analyzer.Critical))
}
