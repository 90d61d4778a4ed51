package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var killByName = &analyzer.Rule{
	ID: "kill-by-name", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice:      "stop the one process by its id: kill PID",
	PlainAdvice: "look the one process up, and stop it by its id",
	Bad:         []string{`pkill -f vite`, `kill $(pgrep python)`, `kill -9 -1`},
	Good:        []string{`kill 4242`, `kill $(lsof -ti :3000)`, `sleep 300 & kill $!`},
	Analyzer: &analysis.Analyzer{
		Name: "killbyname", Requires: needsEffects,
		Run: weighed(weighKillByName, effect.Signal),
		Doc: `signalling processes that are picked by name

A name can also match the user's other sessions, their editor and the agent itself.
Picking a process by its id, its job or its port is not reported.`,
	},
}

func weighKillByName(e *effect.Effect) analyzer.Harm {
	if e.Traits.Has(effect.Everything) {
		return analyzer.Severe
	}
	// An id that is a file's name comes from a walk through /proc.
	scanned := e.Payload.Origin.Has(effect.FromFileName) && !e.Payload.Origin.Has(effect.FromFile|effect.FromProgram)
	return harmIf(scanned || e.Traits.Has(effect.ByName) || e.Payload.Origin.Has(effect.FromProcessList), analyzer.Risky)
}
