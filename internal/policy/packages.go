package policy

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

var deniedPackage = NewRule(config.DeniedPackage, "do without it, or ask the user which package to use")

// listsPackage takes some characters for a hyphen, in entries and names alike. An entry without a registry holds for each.
func listsPackage(entries []string, name, hyphens string) bool {
	plain := func(text string) string {
		return strings.Map(func(char rune) rune {
			if strings.ContainsRune(hyphens, char) {
				return '-'
			}
			return unicode.ToLower(char)
		}, text)
	}
	_, bare, _ := strings.Cut(name, ":")
	return slices.ContainsFunc(entries, func(entry string) bool {
		return wordMatches(plain(entry), plain(name)) || wordMatches(plain(entry), plain(bare))
	})
}

// hyphensOf returns the characters that a package's registry takes for a hyphen. Elsewhere, left_pad is a stranger to left-pad.
func hyphensOf(name string) string {
	switch registry, _, _ := strings.Cut(name, ":"); registry {
	case "pypi":
		return "_."
	case "crates":
		return "_"
	default:
		return ""
	}
}

// mayInstall reports whether a finding only objects to the name or the reach of packages that the policy allows.
func (s Setting) mayInstall(f *analyzer.Finding) bool {
	e := f.Effect
	isUnlisted := func(name string) bool { return !listsPackage(s.Packages.Allow, name, hyphensOf(name)) }
	objects := f.Rule.Lift == analyzer.ByPackage || (f.Rule.Lift == analyzer.ByPackageName && !e.Traits.Has(effect.Untrusted))
	return objects && e.Kind == effect.Install && len(e.Packages) > 0 && !slices.ContainsFunc(e.Packages, isUnlisted)
}

func (s Setting) addDeniedPackage(findings []analyzer.Finding, e *effect.Effect) []analyzer.Finding {
	at := slices.IndexFunc(e.Packages, func(name string) bool { return listsPackage(s.Packages.Deny, name, "_.") })
	if e.Kind != effect.Install || at < 0 {
		return findings
	}
	return append(findings, NewFinding(deniedPackage, e, analyzer.Deny, "installs "+e.Packages[at]+", which the policy denies"))
}
