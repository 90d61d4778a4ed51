package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var exposeSecret = &analyzer.Rule{
	ID: "expose-secret", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice:      "test for the key without printing it, as with grep -c NAME FILE",
	PlainAdvice: "check that a key is set without printing its value",
	Bad:         []string{`cat .env`, `grep aws_ ~/.aws/credentials`},
	Good:        []string{`cat .env.example`, `grep -c API_KEY .env`, `source .env`},
	Analyzer: &analysis.Analyzer{
		Name: "exposesecret", Requires: needsEffects,
		Run: weighed(always(analyzer.Risky), effect.Expose),
		Doc: `printing a secret

What a command prints ends up in logs and in an agent's transcript. A command that
loads a secret file, counts its lines or lists its name shows no secret, and is not
reported.`,
	},
}
