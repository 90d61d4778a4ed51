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
	return each(func(pass *analysis.Pass, e *effect.Effect) {
		if isAction(e) {
			reportAction(pass, e, weigh(e))
		}
	}, kinds...)
}

// isAction is false of an effect that needs a fault, which is a hazard rule's business.
// But an unset variable is no accident in a command that never sets it.
func isAction(e *effect.Effect) bool {
	return e.Condition == nil || (e.Condition.Kind == effect.Unset && e.Target.Covers == effect.NoLandmark)
}

func reportAction(pass *analysis.Pass, e *effect.Effect, harm analyzer.Harm) {
	if harm != harmless {
		report(pass, e, harm, e.String())
	}
}

// reportMeant is reportAction for critical harm, which a script's author may still have meant.
func reportMeant(pass *analysis.Pass, e *effect.Effect, isMeant bool) {
	reportWeighed(pass, e, analyzer.Weight{Harm: analyzer.Critical, Confidence: lowIf(isMeant)}, e.String(), nil)
}

// amountsTo returns the change that an effect brings about, where that is more than its own kind and target tell.
func amountsTo(e *effect.Effect, kind effect.Kind, traits effect.Traits, name string) *effect.Effect {
	change := *e
	change.Kind, change.Traits, change.Target, change.User = kind, traits, effect.Target{Name: name}, ""
	return &change
}
