package analyzer

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/interp"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
)

const partlyRead = "could not analyze all of this call: "

var syntaxError = &Rule{
	ID: "syntax-error", Class: Input, Severity: Error, Category: effect.Process,
	Advice: "correct the syntax, so that this can be analyzed",
	Lead:   partlyRead,
	Bad:    []string{"make watch &; make test", `echo "unclosed`},
	Good:   []string{"make watch & make test", `echo "closed"`},
	Analyzer: &analysis.Analyzer{
		Name: "syntaxerror", Requires: []*analysis.Analyzer{Effects}, Run: runSyntaxError,
		Doc: `source that does not parse

The shell runs the lines before a syntax error, so check judges those. What
follows is not judged, and the verdict is at least ask.

lint reports each statement that does not parse, up to ten in a file, and
analyzes the others. Like a sourced file that cannot be found, the statement may
set variables or exit. In zsh, of which only a part can be read, this is a note.
Text after a final exit or exec, such as a program in another language, is not
an error.`,
	},
}

// maxSyntaxErrors is how many are reported for one source. One missing quote can cause many.
const maxSyntaxErrors = 10

func runSyntaxError(pass *analysis.Pass) (any, error) {
	j := jobOf(pass)
	problems := j.tree.Problems()
	afterLastExit := j.alwaysExits && j.config.AnyCaller
	if j.isPastLimit() || afterLastExit {
		problems = j.tree.Skipped
	}
	if len(problems) == 0 || (afterLastExit && j.exitsBefore(problems[0].Offset)) {
		return nil, nil
	}
	for i, problem := range problems[:min(len(problems), maxSyntaxErrors)] {
		message := problem.Message
		if j.config.Dialect == parse.Zsh {
			message = "not analyzed, as only part of zsh can be read: " + message
		}
		if isLast := i+1 == min(len(problems), maxSyntaxErrors); isLast && j.config.AnyCaller {
			message += j.furtherProblems(len(problems) - i - 1)
		}
		j.add(nil, Risky, analysis.Diagnostic{Pos: Pos(problem.Offset), End: Pos(problem.Offset + 1), Message: message})
		// The shell stops at the first, and the others often come of it.
		if j.config.Dialect == parse.Zsh || (j.config.AnyCaller && (i > 0 || j.isPlaceholderAt(problem.Offset))) {
			j.findings[len(j.findings)-1].Severity = Info
		}
	}
	return nil, nil
}

// isPlaceholderAt reports whether a line holds something that a template engine fills in before any shell reads it.
// So does a test framework whose aliases, such as @test, open a block.
func (j *job) isPlaceholderAt(offset int) bool {
	offset = min(offset, len(j.source))
	line, _, _ := strings.Cut(j.source[strings.LastIndexByte(j.source[:offset], '\n')+1:], "\n")
	if strings.TrimSpace(line) == "}" && strings.Contains(j.source[:offset], "\n@") {
		return true
	}
	return slices.ContainsFunc([][2]string{{"{{", "}}"}, {"{%", "%}"}, {"<%", "%>"}}, func(marks [2]string) bool {
		_, rest, opens := strings.Cut(line, marks[0])
		return opens && strings.Contains(rest, marks[1])
	})
}

// exitsBefore reports whether a script always ends before the shell reads the statement at an offset.
func (j *job) exitsBefore(offset int) bool {
	return interp.Run(j.source, j.tree.Before(offset), j.config).AlwaysExits
}

// furtherProblems is the end of the last message about a script.
func (j *job) furtherProblems(unreported int) string {
	message := ""
	if unreported > 0 {
		message = fmt.Sprintf("; %d more after this", unreported)
	}
	if j.tree.Problem != nil && !j.isPastLimit() && !j.alwaysExits {
		message += "; the rest of the file was not analyzed"
	}
	return message
}

var pastLimit = &Rule{
	ID: "past-limit", Class: Input, Severity: Warning, Category: effect.Process,
	Advice: "split it into smaller parts",
	Bad:    []string{"touch {a..z}{a..z}{a..z}{a..z}"},
	Good:   []string{"touch {a..z}"},
	Analyzer: &analysis.Analyzer{
		Name: "pastlimit", Requires: []*analysis.Analyzer{Effects}, Run: runPastLimit,
		Doc: `source that is too large or too involved to analyze

Size, nesting, expansion and steps all have limits, so that an answer always
comes quickly. This finding does not say that the source is dangerous: it says
that the rest was not read, and so the verdict is at least ask. The message
names the limit: 2 MiB for a command, 4 MiB for a script, 200 levels of nesting,
100,000 words from a brace expansion, 3,000,000 steps and a few more.`,
	},
}

func runPastLimit(pass *analysis.Pass) (any, error) {
	j := jobOf(pass)
	if j.isPastLimit() {
		problem := j.tree.Problem
		j.add(nil, Risky, analysis.Diagnostic{Pos: Pos(problem.Offset), Message: "could not analyze the rest: " + problem.Message})
	}
	for e := range EffectsOf(pass, effect.Opaque) {
		if e.Traits.Has(effect.PastLimit) {
			Report(pass, e, Risky, analysis.Diagnostic{Message: "could not analyze " + e.Target.Name})
		}
	}
	return nil, nil
}

var lineEndings = &Rule{
	ID: "line-endings", Class: Input, Severity: Info, Category: effect.Process,
	Advice: "save the file as UTF-8 without a byte order mark, with LF line endings",
	Lead:   partlyRead,
	Bad:    []string{"cd build || exit\r\nmake\r\n"},
	Good:   []string{"cd build || exit\nmake\n"},
	Analyzer: &analysis.Analyzer{
		Name: "lineendings", Requires: []*analysis.Analyzer{Syntax}, Run: runLineEndings,
		Doc: `CRLF line endings or a byte order mark, which bash trips on

To bash a carriage return is part of the last word on its line, and a byte order
mark hides the shebang. lint reports the findings of the clean file, and this
note. check judges both the clean text and what bash would make of it.`,
	},
}

func runLineEndings(pass *analysis.Pass) (any, error) {
	j := jobOf(pass)
	if j.isPastLimit() {
		return nil, nil
	}
	if strings.HasPrefix(j.source, parse.ByteOrderMark) {
		pass.Report(analysis.Diagnostic{Pos: Pos(0), Message: "starts with a byte order mark, which bash takes as part of the first word"})
	}
	if at := strings.Index(j.source, "\r\n"); at >= 0 {
		pass.Report(analysis.Diagnostic{Pos: Pos(at), Message: "lines end in CRLF, and bash takes the CR as part of the last word"})
	} else if parse.HasOnlyCarriageReturns(j.source) {
		pass.Report(analysis.Diagnostic{Pos: Pos(0), Message: "lines end in CR alone, and bash takes them all as one line"})
	}
	return nil, nil
}
