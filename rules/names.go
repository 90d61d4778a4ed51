package rules

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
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
		return isAmong("owner account login fqdn zone host hostname id port arch db tag branch pkg package release", word) ||
			slices.ContainsFunc(strings.Fields("user username domain version ver"), func(end string) bool { return strings.HasSuffix(word, end) })
	})
}

func isNoLetter(r rune) bool { return r < 'a' || r > 'z' }

// isAmong takes a list of words that are separated by spaces.
func isAmong(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// mentions reports whether a text holds one of some words, also as a part of a longer one.
func mentions(text, words string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(text, word) })
}

// hasWord reports whether one of some words stands in a text with no letter next to it.
func hasWord(text, words string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(text), isNoLetter), func(word string) bool { return isAmong(words, word) })
}

// isScratch reports whether an effect's target is for work in progress, by its place or by what the script calls it.
func isScratch(pass *analysis.Pass, e *effect.Effect) bool {
	names := strings.ToLower(e.Target.Name + " " + analyzer.Text(pass, e.Span))
	return isReplaceable(e.Target.Zone) || mentions(names, "tmp temp cache scratch stag build work xxxx $$") ||
		strings.HasPrefix(names, "/run/")
}
