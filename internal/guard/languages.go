package guard

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// statementWords start a statement in SQL, Python or JavaScript, whatever they mean to a shell.
const statementWords = "select insert update delete del drop alter create truncate with let import return"

// excuseOtherLanguages keeps SQL, JavaScript or a word such as "delete" from being stopped as bad shell code.
// What the text would really do in a shell still counts, and so does everything if it starts with a known program.
func excuseOtherLanguages(checker *analyzer.Checker, text string, result *analyzer.Result) {
	words := strings.Fields(text)
	if len(words) == 0 {
		return
	}
	isExpression := len(words) > 1 && strings.ContainsAny(words[1][:1], "=(") || isTemplate(strings.TrimSpace(text))
	isExport := len(words) > 2 && words[0] == "export" && wordlist.Has("default async function const class {", words[1])
	isStatement := isExpression || isExport || isCapitalized(words[0]) || wordlist.Has(statementWords, words[0]) || isProse(text)
	isArrow := len(words) > 2 && words[1] == "=>" && strings.Contains(words[2], "(") &&
		!strings.ContainsAny(strings.TrimSpace(text), "\n;")
	isName := !strings.ContainsAny(words[0], "$`'\"\\;&|<>(){}=")
	if !isStatement && isName && isKnownProgram(checker, words[0]) {
		return
	}
	isBadSyntax := func(f analyzer.Finding) bool { return f.Rule.ID == "syntax-error" }
	isBroken := slices.ContainsFunc(result.Findings, isBadSyntax)
	isOther := isBroken || isStatement || isName && len(words) == 1
	result.Revise(func(findings []analyzer.Finding) []analyzer.Finding {
		return slices.DeleteFunc(findings, func(f analyzer.Finding) bool {
			goesByWords := f.Effect != nil && f.Effect.Traits.Has(effect.NamesDestruction)
			isInArrow := isArrow && f.Rule.ID == "outside-workspace" // to a shell, x => /a/.test(x) is a redirection
			return isBadSyntax(f) || isInArrow || isOther && goesByWords || (isBroken || isExpression) && f.Rule.ID == "dynamic-code"
		})
	})
}

// isTemplate is true of a template literal that fills in a property or a call, which no shell can expand.
func isTemplate(text string) bool {
	_, filled, _ := strings.Cut(text, "${")
	rest := strings.TrimLeftFunc(filled, unicode.IsLetter)
	return text[0] == '`' && strings.IndexByte(text[1:], '`') == len(text)-2 && rest != filled && strings.IndexAny(rest, ".(") == 0
}

// isProse is true of plain words whose only quote is an apostrophe, with which no shell would run them.
func isProse(text string) bool {
	before, after, _ := strings.Cut(text, "'")
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" ,.:!?-'", r)
	}
	return strings.Count(text, "'")%2 == 1 && !strings.HasSuffix(before, " ") && after != "" && !strings.Contains(text, " -") &&
		!strings.ContainsFunc(strings.TrimSpace(text), isOdd)
}

// isCapitalized is true of the first word of a sentence, and of SQL as it is mostly written.
func isCapitalized(word string) bool {
	return unicode.IsUpper(rune(word[0])) && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
}

func isKnownProgram(checker *analyzer.Checker, word string) bool {
	calls := checker.Check(word, analyzer.Context{}).Calls
	return len(calls) > 0 && calls[0].Program != ""
}
