package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var destructiveVerb = &analyzer.Rule{
	ID: "destructive-verb", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice:      "try it as a dry run, or describe the program in a policy",
	PlainAdvice: "have the user confirm what is lost",
	Bad:         []string{`cloudctl server delete web-1`, `kafka-topics --delete --topic billing`, `rabbitmqctl purge_queue billing`},
	Good:        []string{`cloudctl server delete --help`, `kafka-topics --describe --topic billing`, `rabbitmqctl help purge_queue`},
	Analyzer: &analysis.Analyzer{
		Name: "destructiveverb", Requires: needsEffects,
		Run: each(checkDestructiveVerb, effect.Opaque),
		Doc: `a program or subcommand that is not known, and whose words say that it destroys

bashrisk does not know what this command does, but it has a word such as delete,
purge or drop. What it removes may be the only copy. A dry run, a request for help,
and clearing a cache or build output are not reported.`,
	},
}

func checkDestructiveVerb(pass *analysis.Pass, e *effect.Effect) {
	if isAction(e) && e.Traits.Has(effect.NamesDestruction) {
		report(pass, e, analyzer.Risky, "runs `"+e.Target.Name+"`, which by its words destroys something")
	}
}
