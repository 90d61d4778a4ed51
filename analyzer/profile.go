package analyzer

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Profile is how strictly commands are judged.
type Profile uint8

// The profiles.
const (
	Dev        Profile = iota // a developer's machine: ordinary work passes
	Sandbox                   // a throwaway container: only what leaves it matters, and what its workspace loses
	Strict                    // as Dev, and whatever is not fully understood asks
	Production                // any change asks, and destruction is denied
	Unattended                // as Dev; a guard passes what it has saved, and denies where it would ask
)

func (p Profile) String() string {
	return [...]string{"dev", "sandbox", "strict", "production", "unattended"}[p]
}

var profileRule = &Rule{
	ID: "profile", Class: Action, Severity: Warning,
	Advice: "have a person approve it, or use another profile",
	Analyzer: &analysis.Analyzer{
		Name: "profile", Requires: []*analysis.Analyzer{Effects}, Run: runProfile,
		Doc: `what the strict and production profiles stop besides

Both ask about anything that is not fully understood: an unknown program or
option, the project's own code, or an install that can run a package's code.
production also asks about any change beyond the temporary folders, and denies
any destruction there.`,
	},
}

func runProfile(pass *analysis.Pass) (any, error) {
	profile := jobOf(pass).profile
	if profile != Strict && profile != Production {
		return nil, nil
	}
	for e := range EffectsOf(pass) {
		var harm Harm
		switch {
		case e.Kind == effect.Opaque && !e.Traits.Has(effect.PastLimit|effect.BuiltAtRunTime):
			harm = Risky
		case e.Kind != effect.Opaque && e.IsUnseenCode():
			harm = Risky
		case profile == Strict || e.Certainty == effect.If || e.Target.Zone == effect.Temp:
		case e.Kind.Destroys() && !e.Traits.Has(effect.Versioned):
			harm = Critical
		case e.Kind.Changes():
			harm = Risky
		}
		if harm != 0 {
			Report(pass, e, harm, analysis.Diagnostic{Message: e.String() + " (profile " + profile.String() + ")"})
		}
	}
	return nil, nil
}
