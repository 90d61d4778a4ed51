package rules

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var maskedFailure = &analyzer.Rule{
	ID: "masked-failure", Class: analyzer.Hazard, Severity: analyzer.Error,
	Advice: "declare the variable first, and assign it on a line of its own",
	Bad:    []string{"set -e\nbuild() {\n  local stage=\"$(mktemp -d)\"\n  rm -rf \"$stage\"/*\n}\nbuild"},
	Good:   []string{"set -e\nbuild() {\n  local stage\n  stage=\"$(mktemp -d)\"\n  rm -rf \"$stage\"/*\n}\nbuild"},
	Analyzer: &analysis.Analyzer{
		Name: "maskedfailure", Requires: needsEffects,
		Run: each(checkMaskedFailure, ruining...),
		Doc: `local or export hides a failed substitution, and the empty value reaches a vital folder

local x=$(…) has the status of local, which succeeds even if the command fails. So
neither set -e nor || exit sees the failure, and the script goes on with an empty
variable. The rule reports this where a path then becomes root, a home or another
vital folder, as in empty-var-path.`,
	},
}

func checkMaskedFailure(pass *analysis.Pass, e *effect.Effect) {
	if emptied, ok := reachesLandmarkIfEmpty(pass, e); ok && e.Condition != nil && e.Condition.HiddenBy != "" {
		failure := e.Condition
		reportEmpty(pass, e, emptied, at(failure.Span, fmt.Sprintf("empty if %s, which %s hides", failure, failure.HiddenBy)))
	}
}
