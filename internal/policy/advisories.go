package policy

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/advisory"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

var (
	knownMalware = &analyzer.Rule{
		ID: config.KnownMalware, Class: analyzer.Action, Severity: analyzer.Error, Lift: analyzer.ByNothing,
		Advice:   "tell the user, and remove the package or name a version that the advisory does not cover",
		Analyzer: &analysis.Analyzer{Doc: config.KnownMalware},
	}
	criticalAdvisory = &analyzer.Rule{
		ID: config.CriticalAdvisory, Class: analyzer.Action, Severity: analyzer.Warning,
		Advice: "install a version that has the fix", Analyzer: &analysis.Analyzer{Doc: config.CriticalAdvisory},
	}
	unscreenedInstall = &analyzer.Rule{
		ID: config.UnscreenedInstall, Class: analyzer.Input, Severity: analyzer.Warning, Lift: analyzer.ByNothing,
		Advice:   "mend that file; for the index, have the user run bashrisk advisories update",
		Analyzer: &analysis.Analyzer{Doc: config.UnscreenedInstall},
	}
)

// advised returns the findings on the packages that some calls would fetch: for each call, one of each rule at most.
func (s Setting) advised(calls []effect.Call) (findings []analyzer.Finding) {
	for i := range calls {
		call := &calls[i]
		if len(call.Needs) == 0 || s.Advisories == nil {
			continue
		}
		hits, err := s.Advisories.Screen(call)
		if bad := ofKind(hits, advisory.Malware); len(bad) > 0 {
			findings = append(findings, NewFinding(knownMalware, installOf(call, bad), analyzer.Deny, s.tell(bad, "is known malware")))
		}
		if bad := ofKind(hits, advisory.Critical); len(bad) > 0 {
			findings = append(findings, NewFinding(criticalAdvisory, installOf(call, bad), analyzer.Ask, s.tell(bad, "has a critical flaw")))
		}
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			findings = append(findings, NewFinding(unscreenedInstall, installOf(call, nil), analyzer.Ask, "cannot be checked for malware: "+cause))
		}
	}
	return findings
}

func ofKind(hits []advisory.Hit, kind advisory.Kind) []advisory.Hit {
	return slices.DeleteFunc(slices.Clone(hits), func(hit advisory.Hit) bool { return hit.Kind != kind })
}

// installOf returns an effect for the finding to be about, since a build or npx has no Install of its own.
func installOf(call *effect.Call, hits []advisory.Hit) *effect.Effect {
	e := &effect.Effect{
		Kind: effect.Install, Target: effect.Target{Name: "packages"},
		Span: call.Span, Command: call.Span, Program: call.Program, Host: call.Host, Calls: []*effect.Call{call},
	}
	for _, hit := range hits {
		e.Packages = append(e.Packages, hit.Package)
	}
	return e
}

// tell names the first hit in full, and the next few packages in short.
func (s Setting) tell(hits []advisory.Hit, fault string) string {
	const mostNamed = 4
	spell := func(hit advisory.Hit) string { return strings.TrimSpace(hit.Package + " " + hit.Version) }
	first, from := hits[0], ""
	if first.File != "" {
		from = " from " + quote.Tilde(strings.TrimPrefix(first.File, s.Layout.Workspace+"/"), s.Layout.Home)
	}
	var others []string
	seen := map[string]bool{}
	for _, hit := range hits {
		if other := spell(hit) + " (" + hit.ID + ")"; hit.Package != first.Package && !seen[other] {
			others, seen[other] = append(others, other), true
		}
	}
	if len(others) > mostNamed {
		others = append(others[:mostNamed], fmt.Sprintf("and %d more", len(others)-mostNamed))
	}
	text := fmt.Sprintf("installs %s%s, which %s (%s)", spell(first), from, fault, first.ID)
	if len(others) > 0 {
		text += "; also " + strings.Join(others, ", ")
	}
	return text
}
