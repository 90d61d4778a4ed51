package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var dynamicCode = &analyzer.Rule{
	ID: "dynamic-code", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "write the command out",
	Bad:    []string{`eval "$NEXT_STEP"`, `./generate | sh`},
	Good:   []string{`step="make test"; eval "$step"`, `eval "$(ssh-agent -s)"`},
	Analyzer: &analysis.Analyzer{
		Name: "dynamiccode", Requires: needsEffects,
		Run: weighed(weighDynamicCode, effect.Opaque),
		Doc: `code that is built at run time and cannot be read

bashrisk cannot tell what this code will be, so it cannot say that it is harmless.
Where it can work the code out, through variables, printf or base64, it checks that
code instead.`,
	},
}

func weighDynamicCode(e *effect.Effect) analyzer.Harm {
	return harmIf(e.Traits.Has(effect.BuiltAtRunTime) && !e.Payload.Origin.Has(effect.FromNetwork), analyzer.Risky)
}
