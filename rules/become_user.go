package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var becomeUser = &analyzer.Rule{
	ID: "become-user", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "do without the extra rights, or have a person run it",
	Bad:    []string{`sudo make install`, `su -c 'id'`},
	Good:   []string{`make install`, `sudo -l`},
	Analyzer: &analysis.Analyzer{
		Name: "becomeuser", Requires: needsEffects,
		Run: weighed(always(analyzer.Risky), effect.Become),
		Doc: `acting as another user

A command that runs as root, or as another user, can damage files that your own
account could not. The command that sudo or su runs is checked by the other rules
too.`,
	},
}
