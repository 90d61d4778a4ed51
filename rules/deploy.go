package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var deploy = &analyzer.Rule{
	ID: "deploy", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice:      "try it as a dry run, and leave the deployment to a person",
	PlainAdvice: "leave the deployment to the user",
	Bad:         []string{`wrangler deploy`, `vercel deploy --prod`, `helm upgrade shop ./chart`},
	Good:        []string{`wrangler deploy --dry-run`, `vercel build`, `helm upgrade shop ./chart --kube-context kind-shop`},
	Analyzer: &analysis.Analyzer{
		Name: "deploy", Requires: needsEffects,
		Run: weighed(weighDeploy, effect.ChangeRemote),
		Doc: `putting code or content live

Users get the new version at once, and the old one may not be kept. These are not
reported: a dry run, an emulator on this machine, and a cluster that is local or has
a name such as dev.`,
	},
}

func weighDeploy(e *effect.Effect) analyzer.Harm {
	return harmIf(e.Traits.Has(effect.Deploys) && !e.Traits.Has(effect.Loopback), analyzer.Risky)
}
