package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var destroyRemote = &analyzer.Rule{
	ID:          "destroy-remote",
	Class:       analyzer.Action,
	Severity:    analyzer.Warning,
	Advice:      "have a person confirm it; if it is a push to a git branch of your own, use --force-with-lease",
	Lift:        analyzer.ByDomain,
	PlainAdvice: "have the user confirm what is lost",
	Bad: []string{
		`git push --force origin main`,
		`git push --force-with-lease origin main`,
		`git push origin --delete release`,
		`kubectl delete namespace shop`,
		`terraform apply -auto-approve`,
	},
	Good: []string{
		`git push --force-with-lease origin topic`,
		`git push origin main`,
		`kubectl delete namespace shop --dry-run=server`,
		`terraform plan`,
	},
	Analyzer: &analysis.Analyzer{
		Name: "destroyremote", Requires: needsEffects,
		Run: weighed(weighDestroyRemote, effect.DestroyRemote),
		Doc: `deleting or overwriting something on another machine

Other people rely on remote history, branches and resources, and there may be no
copy. The rule also reports replacing a secret that cannot be read back, switching
off an audit log, and applying infrastructure changes without a review of the plan.
An emulator on this machine is not reported.`,
	},
}

func weighDestroyRemote(e *effect.Effect) analyzer.Harm {
	return harmIf(!e.Traits.Has(effect.Loopback), analyzer.Severe)
}
