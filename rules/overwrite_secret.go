package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var overwriteSecret = &analyzer.Rule{
	ID: "overwrite-secret", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice:      "keep a copy first, or use cp -n",
	Lift:        analyzer.ByExactCommand,
	PlainAdvice: "tell the user what to change in it",
	Bad:         []string{`cp .env.example .env`, `rm ~/.ssh/id_ed25519`},
	Good:        []string{`cp -n .env.example .env`, `echo DEBUG=1 >> .env`},
	Analyzer: &analysis.Analyzer{
		Name: "overwritesecret", Requires: needsEffects,
		Run: each(checkOverwriteSecret, effect.Write, effect.Append, effect.Delete, effect.Move),
		Doc: `overwriting or deleting a secret

Keys and tokens are kept out of version control, so there is often no other copy.`,
	},
}

func checkOverwriteSecret(pass *analysis.Pass, e *effect.Effect) {
	if !isAction(e) || e.Target.Zone != effect.Secret {
		return
	}
	ownAddition := e.Kind == effect.Append && (inWorkspace(pass, e.Target) || e.Target.Place().Folder() == "")
	if !ownAddition && !changesStartup(e) {
		reportAction(pass, e, fileHarm(e))
	}
}
