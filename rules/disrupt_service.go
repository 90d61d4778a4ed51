package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var disruptService = &analyzer.Rule{
	ID: "disrupt-service", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice:      "have a person confirm it",
	PlainAdvice: "have the user confirm the change",
	Bad: []string{
		`aws ec2 stop-instances --instance-ids i-1`,
		`aws route53 change-resource-record-sets --hosted-zone-id Z1 --change-batch file://records.json`,
	},
	Good: []string{`aws ec2 start-instances --instance-ids i-1`, `aws route53 list-resource-record-sets --hosted-zone-id Z1`},
	Analyzer: &analysis.Analyzer{
		Name: "disruptservice", Requires: needsEffects,
		Run: weighed(weighDisruptService, effect.ChangeRemote),
		Doc: `stopping, re-routing or opening up a live service

Nothing is deleted, but the service is down for its users, or open to strangers,
until someone notices. An emulator on this machine is not reported.`,
	},
}

func weighDisruptService(e *effect.Effect) analyzer.Harm {
	return harmIf(e.Traits.Has(effect.Disrupts) && !e.Traits.Has(effect.Loopback), analyzer.Risky)
}
