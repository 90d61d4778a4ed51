package rules

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// isIdentifier reports whether a value has gone through a variable that is named for one.
func isIdentifier(e *effect.Effect) bool {
	return slices.ContainsFunc(e.Steps, func(step effect.Step) bool {
		return (step.Kind == effect.Assigned || step.Kind == effect.Unquoted) && namesIdentifier(step.Name)
	})
}

// namesIdentifier reports whether a variable's name says that it holds one, such as an account or a host.
func namesIdentifier(variable string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(variable), isNoLetter), func(word string) bool {
		return wordlist.Has("owner account login fqdn zone host hostname id port arch db tag branch pkg package release", word) ||
			slices.ContainsFunc(strings.Fields("user username domain version ver"), func(end string) bool { return strings.HasSuffix(word, end) })
	})
}

func isNoLetter(r rune) bool { return r < 'a' || r > 'z' }
