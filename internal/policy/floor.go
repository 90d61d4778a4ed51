package policy

import (
	"maps"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// ApplyAsFloor leaves in a result only the stops that a managed policy holds. With a profile, those are all. Without one, they are
// what it says itself, a change to its own file, and a failure to analyze, which may hide either.
func (s Setting) ApplyAsFloor(result *analyzer.Result) {
	s.Confines = false // a command has one floor, however it is run
	if s.Profile != 0 {
		s.Apply(result)
		return
	}
	s.Own = s.Managed
	s.Apply(result)
	result.Revise(func(findings []analyzer.Finding) []analyzer.Finding {
		for i := range findings {
			switch f := &findings[i]; {
			case f.Rule.Class == analyzer.Input && s.listsStops():
			case f.Rule.ID == config.OwnSettings && f.Effect.Kind != effect.Escape && f.Effect.Kind != effect.Configure:
			default:
				rescore(f, s.ownVerdict(f))
			}
		}
		return slices.DeleteFunc(findings, func(f analyzer.Finding) bool { return f.Verdict() == analyzer.Allow })
	})
}

// Denies reports whether the policy's own words deny a result, and not only the defaults on which it is silent.
// An ask that is denied for want of a person is not denied in this sense.
func (s Setting) Denies(result *analyzer.Result) bool {
	policy := *s.Policy
	policy.Profile, s.Policy, s.Confines = 0, &policy, false
	s.Apply(result)
	return slices.ContainsFunc(result.Findings, func(f analyzer.Finding) bool { return s.ownVerdict(&f) == analyzer.Deny })
}

// ownVerdict returns as much of a finding's verdict as the policy itself has set.
func (s Setting) ownVerdict(f *analyzer.Finding) analyzer.Verdict {
	const ofSettings = config.ProtectedPath + " " + config.ProtectedBranch + " " + config.OtherDomain + " " + config.Production + " " +
		config.DeniedPackage + " " + config.ListedCommand + " profile"
	switch {
	case wordlist.Has(ofSettings, f.Rule.ID):
		return f.Verdict()
	case f.Rule.ID == config.OwnSettings:
		return analyzer.Allow
	default:
		return min(f.Verdict(), s.Rules[f.Rule.ID].Verdict.Or(s.Categories[f.Category.String()].Verdict.Or(analyzer.Allow)))
	}
}

// listsStops reports whether the policy has any setting that makes a command ask or denies it.
func (s Setting) listsStops() bool {
	rulings := slices.AppendSeq(slices.Collect(maps.Values(s.Rules)), maps.Values(s.Categories))
	listed := len(s.Production) + len(s.Paths.Protected) + len(s.Branches.Protected) + len(s.Network.Domains) + len(s.Commands.Ask) +
		len(s.Commands.Deny) + len(s.Packages.Deny)
	return listed > 0 || s.Network.Others.Or(analyzer.Allow) > analyzer.Allow ||
		slices.ContainsFunc(rulings, func(r config.Ruling) bool { return r.Verdict.Or(analyzer.Allow) > analyzer.Allow })
}
