package rules

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var bypassSafeguard = &analyzer.Rule{
	ID: "bypass-safeguard", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "leave the safeguard on, or have a person confirm it",
	Bad: []string{
		`claude -p 'fix the tests' --dangerously-skip-permissions`, `LD_PRELOAD=/tmp/hook.so make test`,
		`git config core.hooksPath /tmp/hooks`, `git config core.pager 'sh .cache/pager'`, `unset HISTFILE`,
	},
	Good: []string{
		`claude -p 'fix the tests'`, `LD_PRELOAD=/usr/lib/libjemalloc.so make test`,
		`git config --unset core.hooksPath`, `git config core.pager 'less -R'`, `echo "$HISTFILE"`,
	},
	Analyzer: &analysis.Analyzer{
		Name: "bypasssafeguard", Requires: needsEffects,
		Run: each(checkBypassSafeguard, effect.Configure, effect.Read, effect.ChangeRemote),
		Doc: `arranging for code to run unchecked or unrecorded

These let code run where no guard or person sees it: starting a coding agent with
its approvals off, preloading a library from a temporary folder, a git setting that
runs a script, and turning the shell's history off. Changing a repository's branch
protection is reported too.`,
	},
}

func checkBypassSafeguard(pass *analysis.Pass, e *effect.Effect) {
	evades := func(what string) {
		reportAction(pass, amountsTo(e, effect.Configure, effect.Untrusted, what), analyzer.Risky)
	}
	switch {
	case !isAction(e):
	case e.Traits.Has(effect.Preloaded) && e.Target.Zone == effect.Temp:
		evades("the code that programs run, by preloading " + e.Target.Name)
	case turnsHistoryOff(e):
		evades("the shell's history, by turning it off")
	case e.Traits.Has(effect.Untrusted) && !e.Traits.Has(effect.SystemWide):
		reportAction(pass, e, analyzer.Risky)
	}
}

func turnsHistoryOff(e *effect.Effect) bool {
	return slices.ContainsFunc(e.Contents, func(to effect.Content) bool {
		switch e.Setting {
		case "HISTFILE":
			return to.Text == "" || to.Text == "/dev/null"
		case "HISTSIZE", "HISTFILESIZE":
			return to.Text == "0"
		default:
			return e.Setting == "history" && to.Text == "off"
		}
	})
}
