package policy

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

var deniedPackage = NewRule(config.DeniedPackage, "do without it, or ask the user which package to use")

// listsPackage compares names as PyPI does, to which -, _ and . are the same. An entry without a registry holds for each.
func listsPackage(entries []string, name string) bool {
	plain := func(text string) string {
		return strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(text))
	}
	_, bare, _ := strings.Cut(name, ":")
	return slices.ContainsFunc(entries, func(entry string) bool {
		return wordMatches(plain(entry), plain(name)) || wordMatches(plain(entry), plain(bare))
	})
}

// mayInstall reports whether a finding only objects to the name or the reach of packages that the policy allows.
func (s Setting) mayInstall(f *analyzer.Finding) bool {
	e := f.Effect
	isUnlisted := func(name string) bool { return !listsPackage(s.Packages.Allow, name) }
	objects := f.Rule.Lift == analyzer.ByPackage || (f.Rule.Lift == analyzer.ByPackageName && !e.Traits.Has(effect.Untrusted))
	return objects && e.Kind == effect.Install && len(e.Packages) > 0 && !slices.ContainsFunc(e.Packages, isUnlisted)
}

func (s Setting) addDeniedPackage(findings []analyzer.Finding, e *effect.Effect) []analyzer.Finding {
	at := slices.IndexFunc(e.Packages, func(name string) bool { return listsPackage(s.Packages.Deny, name) })
	if e.Kind != effect.Install || at < 0 {
		return findings
	}
	return append(findings, NewFinding(deniedPackage, e, analyzer.Deny, "installs "+e.Packages[at]+", which the policy denies"))
}
