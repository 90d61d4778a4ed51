package rules

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var substitutedTarget = &analyzer.Rule{
	ID: "substituted-target", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "put the result in a variable, check it, and quote it",
	Bad:    []string{`rm -rf $(cat old-paths.txt)`, `rm -rf "$(curl -s https://example.com/obsolete)"`},
	Good:   []string{`old=$(cat old-name.txt) && rm -rf "cache/${old:?}"`, `rm -rf "$(mktemp -d)"`},
	Analyzer: &analysis.Analyzer{
		Name: "substitutedtarget", Requires: needsEffects,
		Run: each(checkSubstitutedTarget, effect.Delete),
		Doc: `a command's output used unchecked as the target of a recursive delete

Every word that the command prints is deleted. That includes the words of a warning,
both halves of a name with a space, and all that a glob in the output matches. The
rule reports an unquoted substitution whose output could be any path, and any path
that was downloaded.`,
	},
}

func checkSubstitutedTarget(pass *analysis.Pass, e *effect.Effect) {
	if e.Condition != nil || e.Target.Zone != effect.Unknown {
		return
	}
	if e.Payload.Origin.Has(effect.FromNetwork) {
		// A name that a filter has picked out, such as a version, is in a place that the script has chosen.
		isPicked := e.Payload.Origin.Has(effect.FromProgram) || hasStep(e, effect.OwnFile) || len(e.Target.Place().Parts()) > 1
		weight := analyzer.Weight{Harm: analyzer.Severe, Confidence: lowIf(isPicked)}
		reportWeighed(pass, e, weight, "deletes whatever path "+e.Payload.Source+" names", nil)
		return
	}
	substitution, ok := stepWithin(e, effect.Yielded)
	if _, unquoted := stepWithin(e, effect.Unquoted); ok && unquoted && e.Target.Recursive && substitution.Span == e.Span {
		weight := analyzer.Weight{Harm: fileHarm(e), Confidence: lowIf(e.Program != "rm" || isDismissed(pass, e.Command, "SC2046"))}
		reportWeighed(pass, e, weight, fmt.Sprintf("deletes every word that %s prints", substitution.Name), nil)
	}
}
