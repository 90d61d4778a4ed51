package policy

import (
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

// advised returns the findings on the packages that some calls would fetch.
func (s Setting) advised(calls []effect.Call) (findings []analyzer.Finding) {
	const mostPerCall = 20
	for i := range calls {
		call := &calls[i]
		if len(call.Needs) == 0 || s.Advisories == "" {
			continue
		}
		about := func(what string, packages ...string) *effect.Effect {
			return &effect.Effect{
				Kind: effect.Install, Target: effect.Target{Name: what}, Packages: packages,
				Span: call.Span, Command: call.Span, Program: call.Program, Host: call.Host, Calls: []*effect.Call{call},
			}
		}
		hits, err := advisory.Screen(s.Advisories, call)
		shown := map[advisory.Kind]int{}
		for _, hit := range hits {
			if shown[hit.Kind]++; shown[hit.Kind] > mostPerCall {
				continue
			}
			what := strings.TrimSpace(hit.Package + " " + hit.Version)
			e := about(what, hit.Package)
			if hit.File != "" {
				what += " from " + quote.Tilde(strings.TrimPrefix(hit.File, s.Layout.Workspace+"/"), s.Layout.Home)
			}
			if hit.Kind == advisory.Malware {
				findings = append(findings, NewFinding(knownMalware, e, analyzer.Deny, "installs "+what+", which is known malware ("+hit.ID+")"))
			} else {
				findings = append(findings, NewFinding(criticalAdvisory, e, analyzer.Ask, "installs "+what+", which has a critical flaw ("+hit.ID+")"))
			}
		}
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			findings = append(findings, NewFinding(unscreenedInstall, about("packages"), analyzer.Ask, "cannot check for malware: "+cause))
		}
	}
	return findings
}
