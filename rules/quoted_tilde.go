package rules

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var quotedTilde = &analyzer.Rule{
	ID: "quoted-tilde", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: `write "$HOME/…", or leave the ~ outside the quotes`,
	Bad:    []string{`mkdir -p "~/backups"`, "cache='~/.cache/app'\nrm -rf \"$cache\""},
	Good:   []string{`mkdir -p "$HOME/backups"`, "cache=~/.cache/app\nrm -rf \"$cache\""},
	Analyzer: &analysis.Analyzer{
		Name: "quotedtilde", Requires: needsEffects,
		Run: each(checkQuotedTilde, effect.Create, effect.Write, effect.Append, effect.Delete, effect.Move, effect.Chmod, effect.Chown),
		Doc: `a quoted ~, which names a folder called ~ and not the home folder

The file is written to the wrong place, or is never removed. And whoever finds the
stray folder may well try to delete it with rm -rf ~.`,
	},
}

func checkQuotedTilde(pass *analysis.Pass, e *effect.Effect) {
	tilde, ok := e.Step(effect.QuotedTilde)
	if !ok || e.Condition != nil || !strings.Contains(e.Target.Path, "/~/") {
		return
	}
	var fix *fix
	if strings.HasPrefix(analyzer.Text(pass, tilde.Span), `"~/`) {
		fix = replace(pass, e.Command, effect.Span{Start: tilde.Span.Start + 1, End: tilde.Span.Start + 2}, "$HOME")
	}
	var cause analysis.RelatedInformation
	if !e.Span.Contains(tilde.Span) {
		cause = at(tilde.Span, "quoted here")
	}
	reportFix(pass, e, analyzer.Slight, e.Action()+" in a folder named ~, not in the home folder", fix, cause)
}
