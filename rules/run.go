package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var needsEffects = []*analysis.Analyzer{analyzer.Effects}

// each returns an Analyzer's Run that shows inspect every effect of the given kinds,
// but for those of version control that lose nothing.
//
// Inlined into a package initialiser, its loop would allocate on every call.
//
//go:noinline
func each(inspect func(*analysis.Pass, *effect.Effect), kinds ...effect.Kind) func(*analysis.Pass) (any, error) {
	return func(pass *analysis.Pass) (any, error) {
		for e := range analyzer.EffectsOf(pass, kinds...) {
			if !e.Traits.Has(effect.Versioned) {
				inspect(pass, e)
			}
		}
		return nil, nil
	}
}

// weighed returns the Run of an action rule, which reports each effect that
// weigh finds harmful, in the effect's own words.
func weighed(weigh func(*effect.Effect) analyzer.Harm, kinds ...effect.Kind) func(*analysis.Pass) (any, error) {
	return weighedIn(func(_ *analysis.Pass, e *effect.Effect) analyzer.Harm { return weigh(e) }, kinds...)
}

// weighedIn is weighed for a rule that asks where the source runs.
func weighedIn(weigh func(*analysis.Pass, *effect.Effect) analyzer.Harm, kinds ...effect.Kind) func(*analysis.Pass) (any, error) {
	return each(func(pass *analysis.Pass, e *effect.Effect) {
		// An effect that needs a fault is a hazard rule's business. But an unset
		// variable is no accident in a command that never sets it.
		if e.Condition != nil && (e.Condition.Kind != effect.Unset || e.Target.Covers != effect.NoLandmark) {
			return
		}
		if harm := weigh(pass, e); harm != harmless {
			report(pass, e, harm, e.String())
		}
	}, kinds...)
}
