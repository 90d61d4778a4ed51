package rules

import (
	"slices"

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
	OnlyLoses:   true,
	Analyzer: &analysis.Analyzer{
		Name: "overwritesecret", Requires: needsEffects,
		Run: each(checkOverwriteSecret, effect.Write, effect.Append, effect.Delete, effect.Move),
		Doc: `overwriting or deleting a secret

Keys and tokens are kept out of version control, so there is often no other copy.
Adding lines to a secret file in the project is not reported. The hook and check
--disk also let you edit one in place, or replace one that git has committed.`,
	},
}

func checkOverwriteSecret(pass *analysis.Pass, e *effect.Effect) {
	if !isAction(e) || e.Target.Zone != effect.Secret {
		return
	}
	isOwn := inWorkspace(pass, e.Target)
	switch {
	case changesStartup(e): // another rule reports it
	case e.Kind == effect.Append && (isOwn || e.Target.Place().Folder() == ""):
	case isOwn && (e.Traits.Has(effect.Edits) && e.Stake != nil || isCommitted(e)):
	default:
		reportAction(pass, e, fileHarm(e))
	}
}

// isCommitted reports whether the disk shows that git has all that an effect takes away, if anything.
// That the conversation has made a file is not enough here, since a person fills the keys in.
func isCommitted(e *effect.Effect) bool {
	if e.Stake == nil {
		return false
	}
	losses, err := e.Stake.Losses(nil)
	return err == nil && (len(losses) > 0 || e.Kind == effect.Write && hasStep(e, effect.MadeEarlier)) &&
		!slices.ContainsFunc(losses, func(loss effect.Loss) bool { return loss.Standing != effect.Committed })
}
