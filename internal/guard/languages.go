package guard

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/varname"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// statementWords start a statement in SQL, Python or JavaScript, whatever they mean to a shell.
const statementWords = "select insert update delete del drop alter create truncate with let import return"

// excuseOtherLanguages keeps SQL, JavaScript or a word such as "delete" from being stopped as bad shell code.
// What the text would really do in a shell still counts, and so does everything if it starts with a known program.
func excuseOtherLanguages(checker *analyzer.Checker, text string, result *analyzer.Result) {
	words := strings.Fields(text)
	if len(words) == 0 || startsAsCommand(checker, text) {
		return
	}
	isArrow := len(words) > 2 && words[1] == "=>" && strings.Contains(words[2], "(") &&
		!strings.ContainsAny(strings.TrimSpace(text), "\n;")
	isBroken := slices.ContainsFunc(result.Findings, isBadSyntax)
	isOther := isBroken || isStatement(text, words) || isName(words[0]) && len(words) == 1
	hasNoCode := isBroken || isExpression(text, words)
	result.Revise(func(findings []analyzer.Finding) []analyzer.Finding {
		return slices.DeleteFunc(findings, func(f analyzer.Finding) bool {
			goesByWords := f.Effect != nil && f.Effect.Traits.Has(effect.NamesDestruction)
			isInArrow := isArrow && f.Rule.ID == "outside-workspace" // to a shell, x => /a/.test(x) is a redirection
			return isBadSyntax(f) || isInArrow || isOther && goesByWords || hasNoCode && f.Rule.ID == "dynamic-code"
		})
	})
}

// readingsOf returns those of a call, and one more for each that is excused for not parsing. The analysis ends at such a line,
// but a shell at its prompt goes on with the next. So the lines that are commands by themselves are read together.
func (j *Judge) readingsOf(call *Call) []string {
	readings, checker := slices.Clone(call.Readings), j.checkers[0]
	parses := func(text string) bool {
		return !slices.ContainsFunc(checker.Check(text, analyzer.Context{}).Findings, isBadSyntax)
	}
	for _, text := range call.Readings {
		if !call.MayNotBeShell || !strings.Contains(strings.TrimSpace(text), "\n") || parses(text) {
			continue
		}
		commands := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
			return !startsAsCommand(checker, line) && !setsUpShell(line) || !parses(line)
		})
		if len(commands) > 0 {
			readings = append(readings, strings.Join(commands, "\n"))
		}
	}
	return readings
}

// setsUpShell reports whether a line changes the folder or a variable, on which the commands after it depend.
func setsUpShell(line string) bool {
	line = strings.TrimSpace(line)
	name := varname.Leading(line, "")
	return wordlist.Has("cd pushd popd export", name) || name != "" && strings.HasPrefix(line[len(name):], "=")
}

func isBadSyntax(f analyzer.Finding) bool { return f.Rule.ID == "syntax-error" }

// startsAsCommand reports whether a text starts with a known program, and not as a statement of another language does.
func startsAsCommand(checker *analyzer.Checker, text string) bool {
	words := strings.Fields(text)
	return len(words) > 0 && !isStatement(text, words) && isName(words[0]) && isKnownProgram(checker, words[0])
}

func isName(word string) bool { return !strings.ContainsAny(word, "$`'\"\\;&|<>(){}=") }

func isExpression(text string, words []string) bool {
	return len(words) > 1 && strings.ContainsAny(words[1][:1], "=(") || isTemplate(strings.TrimSpace(text))
}

func isStatement(text string, words []string) bool {
	isExport := len(words) > 2 && words[0] == "export" && wordlist.Has("default async function const class {", words[1])
	return isExpression(text, words) || isExport || isCapitalized(words[0]) || wordlist.Has(statementWords, words[0]) || isProse(text)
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
