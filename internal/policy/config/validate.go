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
	for _, entry := range slices.Concat(p.Commands.Allow, p.Commands.Ask, p.Commands.Deny) {
		if len(entry.Match.List) == 0 {
			return s.errorAt(entry.Message, errors.New("an entry needs a match"))
		}
	}
	globs := slices.Concat(p.Paths.Protected, p.Paths.Writable, p.Run.Readable, p.Run.Sockets, slices.Sorted(maps.Keys(p.Network.Domains)))
	return errors.Join(s.validateDomains(p.Network.Domains), s.validateGlobs(globs), s.validateLint(&p.Lint, checker),
		s.validateTools(p.Tools),
		s.validatePrograms(p, checker))
}

// validateDomains also brings the methods to upper case. One that is not known matches no request.
func (s *source) validateDomains(domains map[string][]string) error {
	for _, domain := range slices.Sorted(maps.Keys(domains)) {
		if strings.ContainsAny(domain, "/:") {
			return s.errorAt(domain, fmt.Errorf("%q is not a host name; leave out the scheme, port and path", domain))
		}
		for i, method := range domains[domain] {
			if domains[domain][i] = strings.ToUpper(method); !slices.Contains(httpMethods, domains[domain][i]) {
				s.skip(method, &choiceError{method, httpMethods})
			}
		}
	}
	return nil
}

// validatePrograms leaves out whole a program with a word that is not known, which then stays opaque.
func (s *source) validatePrograms(p *Policy, checker *analyzer.Checker) error {
	if _, err := checker.Knowing(p.Programs...); err == nil {
		return nil
	}
	p.Programs = slices.DeleteFunc(p.Programs, func(program analyzer.Program) bool {
		_, err := checker.Knowing(program)
		unknown, isUnknown := errors.AsType[*analyzer.WordError](err)
		if isUnknown {
			s.skip(unknown.Word, fmt.Errorf("unknown word %q; the nearest is %q", unknown.Word, wordlist.Nearest(unknown.Word, unknown.Known)))
		}
		return isUnknown
	})
	if _, err := checker.Knowing(p.Programs...); err != nil {
		return s.errorAt("[[program", err)
	}
	return nil
}

func (s *source) validateGlobs(patterns []string) error {
	for _, pattern := range patterns {
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			return s.errorAt(pattern, fmt.Errorf("%q is not a valid glob", pattern))
		}
	}
	return nil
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
	ids := []string{ProtectedPath, ProtectedBranch, OtherDomain, Production, DeniedPackage}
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
