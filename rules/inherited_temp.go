package rules

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var inheritedTemp = &analyzer.Rule{
	ID: "inherited-temp", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "keep the scratch folder in a variable of your own, and set the trap after it",
	Bad:    []string{"trap 'rm -rf \"$TMPDIR\"' EXIT\n[ $# -gt 0 ] || exit 2\nTMPDIR=$(mktemp -d) || exit"},
	Good:   []string{"[ $# -gt 0 ] || exit 2\nscratch=$(mktemp -d) || exit\ntrap 'rm -rf \"$scratch\"' EXIT"},
	Analyzer: &analysis.Analyzer{
		Name: "inheritedtemp", Requires: needsEffects,
		Run: each(checkInheritedTemp, effect.Delete),
		Doc: `deleting $TMPDIR while it still names the folder that all programs share

TMPDIR, TMP and TEMP usually name the temporary folder that all programs share. A
script may reuse the name for a folder of its own, and delete it in a trap. If it
exits before it has set the variable, the trap deletes everyone's temporary files.`,
	},
}

func checkInheritedTemp(pass *analysis.Pass, e *effect.Effect) {
	variable, ok := e.Step(effect.InheritedValue)
	if !ok || e.Condition != nil {
		return
	}
	var cause analysis.RelatedInformation
	if trap, trapped := e.Step(effect.Trapped); trapped && !trap.Span.Contains(e.Span) {
		cause = at(trap.Span, "can run before the assignment")
	}
	message := fmt.Sprintf("deletes the shared temporary folder while %s has the caller's value", variable.Name)
	report(pass, e, fileHarm(e), message, cause)
}
