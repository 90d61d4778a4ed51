package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var httpMethods = []string{"GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE", "*"}

func (s *source) validate(p *Policy, checker *analyzer.Checker) error {
	p.Rules = s.knownRulings(p.Rules, "rules", "rule", RuleIDs(checker))
	p.Categories = s.knownRulings(p.Categories, "categories", "category", categoryNames())
	p.Commands = Commands{s.withMatch(p.Commands.Allow, "allow"), s.withMatch(p.Commands.Ask, "ask"), s.withMatch(p.Commands.Deny, "deny")}
	p.Paths = Paths{s.validGlobs(p.Paths.Protected), s.validGlobs(p.Paths.Writable)}
	p.Run.Readable, p.Run.Sockets = s.validGlobs(p.Run.Readable), s.validGlobs(p.Run.Sockets)
	p.Run.Env = s.validVariables(p.Run.Env)
	p.Tools = s.wholeTools(p.Tools)
	s.validateDomains(p.Network.Domains)
	s.validateLint(&p.Lint, checker)
	return s.validatePrograms(p, checker)
}

func (s *source) withMatch(entries []Entry, key string) []Entry {
	return slices.DeleteFunc(entries, func(entry Entry) bool {
		if err := errors.New("an entry needs a match"); len(entry.Match.List) == 0 && entry.Message != "" {
			s.skipValue([]string{"commands", key, "message"}, entry.Message, err)
		} else if len(entry.Match.List) == 0 {
			s.skipKey([]string{"commands", key}, err)
		}
		return len(entry.Match.List) == 0
	})
}

// validateDomains also brings the methods to upper case. One that is not known matches no request.
func (s *source) validateDomains(domains map[string][]string) {
	for _, domain := range slices.Sorted(maps.Keys(domains)) {
		if strings.ContainsAny(domain, "/:") {
			s.skip(domain, fmt.Errorf("%q is not a host name; leave out the scheme, port and path", domain))
			delete(domains, domain)
		} else if len(s.validGlobs([]string{domain})) == 0 {
			delete(domains, domain)
		}
		for i, method := range domains[domain] {
			if domains[domain][i] = strings.ToUpper(method); !slices.Contains(httpMethods, domains[domain][i]) {
				s.skip(method, &choiceError{method, httpMethods})
			}
		}
	}
}

// validatePrograms leaves out whole a program that cannot be understood, which then stays opaque.
func (s *source) validatePrograms(p *Policy, checker *analyzer.Checker) error {
	if _, err := checker.Knowing(p.Programs...); err == nil {
		return nil
	}
	p.Programs = slices.DeleteFunc(p.Programs, func(program analyzer.Program) bool {
		_, err := checker.Knowing(program)
		unknown, isUnknown := errors.AsType[*analyzer.WordError](err)
		if isUnknown {
			s.skip(unknown.Word, fmt.Errorf("unknown word %q; the nearest is %q", unknown.Word, wordlist.Nearest(unknown.Word, unknown.Known)))
		} else if err != nil {
			s.skipValue([]string{"program", "names"}, program.Names, err)
		}
		return err != nil
	})
	if _, err := checker.Knowing(p.Programs...); err != nil {
		return s.errorAt("[[program", err)
	}
	return nil
}

func (s *source) validGlobs(patterns []string) []string {
	return slices.DeleteFunc(patterns, func(pattern string) bool {
		isValid := pattern != "" && doublestar.ValidatePattern(pattern)
		if !isValid {
			s.skip(pattern, fmt.Errorf("%q is not a valid glob", pattern))
		}
		return !isValid
	})
}

// knownRulings returns those of a table that have a known name, in lower case.
func (s *source) knownRulings(rulings map[string]Ruling, table, what string, known []string) map[string]Ruling {
	lowered := make(map[string]Ruling, len(rulings))
	for _, name := range slices.Sorted(maps.Keys(rulings)) {
		if lower := strings.ToLower(name); slices.Contains(known, lower) {
			lowered[lower] = rulings[name]
		} else if len(s.unknown) < mostUnknown {
			s.skipKey([]string{table, name}, fmt.Errorf("unknown %s %q; the nearest is %q", what, name, wordlist.Nearest(lower, known)))
		}
	}
	return lowered
}

// RuleIDs returns the rules that can be given a ruling.
func RuleIDs(checker *analyzer.Checker) []string {
	ids := []string{ProtectedPath, ProtectedBranch, OtherDomain, Production, DeniedPackage, KnownMalware, CriticalAdvisory}
	for _, rule := range checker.Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

func categoryNames() []string {
	var names []string
	for category := effect.Filesystem; category <= effect.Privilege; category++ {
		names = append(names, category.String())
	}
	return names
}
