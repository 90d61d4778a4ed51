package rules

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var wrongPath = &analyzer.Rule{
	ID: "wrong-path", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "correct the path, or the order of the commands",
	Bad: []string{
		"mv site site.old\ncp site/.env site.env",
		"work=$(mktemp) || exit\ncd \"$work\" || exit",
		`mv tax 2024.pdf tax-2024.pdf`,
		`rm -f "$HOME/.cache/app/*.log"`,
	},
	Good: []string{
		"mv site site.old\ncp site.old/.env site.env",
		"work=$(mktemp -d) || exit\ncd \"$work\" || exit",
		`mv 'tax 2024.pdf' tax-2024.pdf`,
		`rm -f "$HOME"/.cache/app/*.log`,
	},
	Analyzer: &analysis.Analyzer{
		Name: "wrongpath", Requires: needsEffects,
		Run: each(checkWrongPath, effect.Read, effect.Write, effect.Create, effect.Delete, effect.Move),
		Doc: `a path that is used after it was moved or deleted, or as the wrong kind

The script's own lines show that the command cannot work: the path has been moved or
deleted, it is a file where a folder is needed, or it is a pattern in quotes. The
script then goes on as if the command had worked, and often deletes the other copy.
Nothing is reported if a program in between may have made the path again.`,
	},
}

func checkWrongPath(pass *analysis.Pass, e *effect.Effect) {
	for _, step := range e.Steps {
		var message, note string
		switch step.Kind {
		case effect.MovedAway:
			message, note = "uses %s after it was moved away", "moved here"
		case effect.Removed:
			message, note = "uses %s after it was deleted", "deleted here"
		case effect.NotFound:
			message, note = "uses %s where it is known not to exist", "not found here"
		case effect.AlreadyThere:
			message, note = "fails to make %s, which is already there", "made here"
		case effect.NotAFolder:
			message, note = "needs a folder, and %s is a file", "made here"
		case effect.NotAFile:
			message, note = "needs a file, and %s is a folder", "made here"
		case effect.QuotedGlob:
			message = "takes %s for one file's name, as the pattern is in quotes"
		default:
			continue
		}
		var cause analysis.RelatedInformation
		if !e.Command.Contains(step.Span) {
			cause = at(step.Span, note)
		}
		isMissing := step.Kind != effect.QuotedGlob && step.Kind != effect.NotAFolder
		weight := analyzer.Weight{Confidence: lowIf(isMissing && e.Kind == effect.Read && !needsItsFile(e))}
		reportWeighed(pass, e, weight, fmt.Sprintf(message, analyzer.Text(pass, e.Span)), nil, cause)
		return
	}
}

// needsItsFile is false of a program that may make the file which it opens, as a database does, or do without it.
func needsItsFile(e *effect.Effect) bool {
	return e.Program == "" || isAmong("cat cp cd pushd source . grep sed awk sort head tail tar unzip wc diff install rsync scp", e.Program)
}
