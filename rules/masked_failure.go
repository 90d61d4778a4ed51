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

The status of local x=$(…) is that of local, which succeeds. Neither set -e nor
|| exit sees the failure, and the script goes on with an empty variable.`,
	},
}

func checkMaskedFailure(pass *analysis.Pass, e *effect.Effect) {
	if emptied, ok := reachesLandmarkIfEmpty(pass, e); ok && e.Condition != nil && e.Condition.HiddenBy != "" {
		failure := e.Condition
		reportEmpty(pass, e, emptied, at(failure.Span, fmt.Sprintf("empty if %s, which %s hides", failure, failure.HiddenBy)))
	}
}
