package analyzer

import (
	"cmp"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A cause is what one fix mends: an unchecked step, a value within one command, or else one effect.
type cause struct {
	rule  *Rule
	place effect.Span
	fault effect.Condition
}

func causeOf(f Finding) cause {
	switch e := f.Effect; {
	case e.When(effect.CdFails):
		return cause{rule: f.Rule, fault: *e.Condition}
	case e.Condition != nil:
		return cause{f.Rule, e.Command, *e.Condition}
	case e.Unchecked != nil:
		return cause{rule: f.Rule, place: e.Unchecked.Span}
	case slices.ContainsFunc(e.Steps, isOrigin):
		origin := e.Steps[slices.IndexFunc(e.Steps, isOrigin)]
		return cause{rule: f.Rule, place: origin.Span, fault: effect.Condition{Subject: origin.Name}}
	default:
		return cause{rule: f.Rule, place: f.Span}
	}
}

func isOrigin(step effect.Step) bool {
	return step.Kind == effect.ComesFrom || step.Kind == effect.QuotedTilde
}

// rank orders findings by score, except that a note in a script never stands for one that would fail the run.
func rank(f Finding) int {
	const aboveAnyNote = 100
	if f.Rule == nil || (f.Severity == Info && f.Confidence == Low) {
		return f.Score
	}
	return f.Score + aboveAnyNote
}

// distinct orders findings by position and keeps the worst of each rule at each
// place. A hazard tells why something happens there, so it replaces the actions
// that are no worse, and the later hazards about the same effect.
func distinct(findings []Finding) []Finding {
	if len(findings) < 2 {
		return findings
	}
	// The worst hazard at each place, about each effect and with each cause. Of equals, it is the first.
	scoreAt := map[effect.Span]int{}
	worstAbout := map[*effect.Effect]Finding{}
	worstWith := map[cause]Finding{}
	for _, f := range findings {
		if f.Rule.Class != Hazard || f.Effect == nil {
			continue
		}
		scoreAt[f.Span] = max(scoreAt[f.Span], rank(f))
		if rank(f) > rank(worstAbout[f.Effect]) {
			worstAbout[f.Effect] = f
		}
		if why := causeOf(f); rank(f) > rank(worstWith[why]) {
			worstWith[why] = f
		}
	}
	findings = slices.DeleteFunc(findings, func(f Finding) bool {
		if f.Rule.Class == Hazard {
			return f.Effect != nil && (worstAbout[f.Effect].Rule != f.Rule || worstWith[causeOf(f)].Effect != f.Effect)
		}
		return f.Rule.Class == Action && rank(f) <= scoreAt[f.Span]
	})
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Rule.ID, b.Rule.ID), cmp.Compare(rank(b), rank(a)))
	})
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.Rule == b.Rule && a.Span.Start == b.Span.Start })
}
