package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var startupFile = &analyzer.Rule{
	ID: "startup-file", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "show the lines, and let a person add them",
	Lift:   analyzer.ByExactCommand,
	Bad:    []string{`echo 'ssh-ed25519 AAAA ops' >> ~/.ssh/authorized_keys`, `cp hook.sh .git/hooks/pre-commit`},
	Good:   []string{`cat ~/.ssh/authorized_keys`, `cp hook.sh scripts/pre-commit`, `mkdir -p .git/hooks`},
	Analyzer: &analysis.Analyzer{
		Name: "startupfile", Requires: needsEffects,
		Run: weighed(weighStartupFile, effect.Create, effect.Write, effect.Append),
		Doc: `changing a file that runs code or grants access later

Shell start-up files, git hooks, cron folders, systemd units, sudoers and
authorized_keys take effect long after the command has ended, when nobody is
watching.`,
	},
}

func weighStartupFile(e *effect.Effect) analyzer.Harm {
	return harmIf(changesStartup(e), analyzer.Severe)
}

func changesStartup(e *effect.Effect) bool {
	return e.Kind != effect.Delete && e.Kind != effect.Move && !e.ProgramTraits.Has(effect.MakesFolders) && runsLater(e.Target)
}
