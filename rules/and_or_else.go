package rules

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var andOrElse = &analyzer.Rule{
	ID: "and-or-else", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:       "write it as if … then … else … fi",
	UsualInTests: true,
	Bad:          []string{`[ -n "$KEEP" ] && mv cache saved || rm -rf cache`},
	Good: []string{
		`if [ -n "$KEEP" ]; then mv cache saved; else rm -rf cache; fi`,
		`make && make check || rm -rf stage`,
	},
	Analyzer: &analysis.Analyzer{
		Name: "andorelse", Requires: needsEffects,
		Run: each(checkAndOrElse, effect.Delete, effect.Discard, effect.Write, effect.WriteDevice, effect.DropData, effect.DestroyRemote),
		Doc: `a && b || c taken for if/else, where c destroys something

In a && b || c, c looks like the else branch. But it runs when a fails, and also
when a succeeds and b fails. The rule applies where a is a test. A clean-up after a
chain of steps, such as make && make check || rm -rf stage, is not reported.`,
	},
}

func checkAndOrElse(pass *analysis.Pass, e *effect.Effect) {
	middle, ok := e.Step(effect.Fallback)
	if !ok || e.Condition != nil || e.Target.Zone == effect.Temp || e.Traits.Has(effect.Edits) || hasStep(e, effect.OwnFile) {
		return
	}
	// What a function does on failure is most often a clean-up before it exits.
	if inCallWithin(e, effect.Fallback) {
		return
	}
	message := fmt.Sprintf("%s also when the test holds and the command after it fails", e.Action())
	// Two ways to write a file are a fallback that does no harm.
	weight := analyzer.Weight{Harm: harmIf(e.Target.Zone != effect.NoZone, fileHarm(e)), Confidence: lowIf(e.Kind == effect.Write)}
	reportWeighed(pass, e, weight, message, nil, at(middle.Span, "if this fails"))
}
