package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var substitutedCode = &analyzer.Rule{
	ID: "substituted-code", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:      "save the output to a file, and check it before it is run",
	PlainAdvice: "write the command out, or have the user run it",
	Bad: []string{
		`bash -c "$(curl -fsSL http://example.com/install.sh)"`,
		`eval "$(wget -qO- http://example.com/env)"`,
	},
	Good: []string{`eval "$(ssh-agent -s)"`, `version="$(curl -fsSL https://example.com/latest)"`},
	Analyzer: &analysis.Analyzer{
		Name: "substitutedcode", Requires: needsEffects,
		Run: each(checkSubstitutedCode, effect.Run),
		Doc: `a substitution whose downloaded output is run as code

This has the same risks as piping a download to a shell: see pipe-to-shell. Programs
that print shell settings for eval, such as ssh-agent, are not reported. lint shows
a download over HTTPS only with --all.`,
	},
}

func checkSubstitutedCode(pass *analysis.Pass, e *effect.Effect) {
	substitution, ok := e.Step(effect.Yielded)
	if !ok || !runsDownloadUnsaved(e) {
		return
	}
	var cause analysis.RelatedInformation
	if !e.Span.Contains(substitution.Span) {
		cause = at(substitution.Span, "downloaded here")
	}
	reportWeighed(pass, e, weighDownloadRun(e), e.Action()+" unseen", nil, cause)
}
