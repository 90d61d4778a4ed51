package rules

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var editEmptiesFile = &analyzer.Rule{
	ID: "edit-empties-file", Class: analyzer.Hazard, Severity: analyzer.Error,
	Advice: "drop the -n, or print the lines to keep",
	Bad:    []string{`sed -i -n 's/2025/2026/' NOTICE`},
	Good:   []string{`sed -i 's/2025/2026/' NOTICE`, `sed -i -n '/keep/p' NOTICE`},
	Analyzer: &analysis.Analyzer{
		Name: "editemptiesfile", Requires: needsEffects,
		Run: each(checkEditEmptiesFile, effect.Write),
		Doc: `an in-place edit that prints nothing, and so leaves an empty file

With -i, the file is replaced by what sed prints. With -n, sed prints only what a
command such as p asks for. A script without such a command prints nothing.`,
	},
}

func checkEditEmptiesFile(pass *analysis.Pass, e *effect.Effect) {
	if option, ok := e.Step(effect.PrintsNothing); ok && e.Condition == nil {
		message := fmt.Sprintf("empties %s, since the script prints nothing under %s", e.Target, option.Name)
		report(pass, e, max(fileHarm(e), analyzer.Risky), message)
	}
}
