package policy

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// A list is a setting whose items make findings.
type list struct {
	key    config.Key
	length int
	// only returns the policy that has just one of its items.
	only func(item int) config.Policy
}

func listsFor(rule string, p *config.Policy) []list {
	switch rule {
	case config.ListedCommand:
		return []list{
			{config.KeyOf("commands", "deny"), len(p.Commands.Deny), func(i int) config.Policy {
				return config.Policy{Commands: config.Commands{Deny: p.Commands.Deny[i : i+1]}}
			}},
			{config.KeyOf("commands", "ask"), len(p.Commands.Ask), func(i int) config.Policy {
				return config.Policy{Commands: config.Commands{Ask: p.Commands.Ask[i : i+1]}}
			}},
		}
	case config.ProtectedPath:
		return []list{{config.KeyOf("paths", "protected"), len(p.Paths.Protected), func(i int) config.Policy {
			return config.Policy{Paths: config.Paths{Protected: p.Paths.Protected[i : i+1]}}
		}}}
	case config.ProtectedBranch:
		return []list{{config.KeyOf("branches", "protected"), len(p.Branches.Protected), func(i int) config.Policy {
			return config.Policy{Branches: config.Branches{Protected: p.Branches.Protected[i : i+1]}}
		}}}
	case config.DeniedPackage:
		return []list{{config.KeyOf("packages", "deny"), len(p.Packages.Deny), func(i int) config.Policy {
			return config.Policy{Packages: config.Packages{Deny: p.Packages.Deny[i : i+1]}}
		}}}
	case config.Production:
		return []list{{config.KeyOf("production"), len(p.Production), func(i int) config.Policy {
			return config.Policy{Production: p.Production[i : i+1]}
		}}}
	default:
		return nil
	}
}

// CauseOf returns the setting of the policy that adds a finding of a result by itself, and whether there is one.
// It has none for a finding of the analyzer's own.
func (s Setting) CauseOf(f *analyzer.Finding, result *analyzer.Result) (config.Key, bool) {
	switch {
	case f.Effect == nil:
		return config.Key{}, false
	case f.Rule.ID == config.OtherDomain && s.Network.Others.Or(analyzer.Allow) != analyzer.Allow:
		return config.KeyOf("network", "others"), true
	case f.Rule.ID == config.OtherDomain:
		return config.KeyOf("network", "domains"), len(s.Network.Domains) > 0
	}
	for _, list := range listsFor(f.Rule.ID, s.Policy) {
		for i := range list.length {
			if s.Policy = new(list.only(i)); s.adds(f, result) {
				return config.Key{Names: list.key.Names, Item: i + 1}, true
			}
		}
	}
	return config.Key{}, false
}

// adds reports whether the policy makes a finding in the same words about the same place.
func (s Setting) adds(f *analyzer.Finding, result *analyzer.Result) bool {
	var made []analyzer.Finding
	for i := range result.Calls {
		if f.Rule.ID == config.ListedCommand && result.Calls[i].Span == f.Span {
			made = append(made, s.listed(result.Calls[i:i+1])...)
		}
	}
	for i := range result.Effects {
		if e := &result.Effects[i]; e.Span == f.Span {
			made = s.addProtected(s.addDeniedPackage(made, e), e, changedPlace(result.Effects[:i+1]))
			made = s.inProduction(s.addProtectedBranch(made, e), e, result.Calls)
		}
	}
	return slices.ContainsFunc(made, func(other analyzer.Finding) bool { return other.Message == f.Message })
}
