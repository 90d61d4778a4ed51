package rules

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var broadGlob = &analyzer.Rule{
	ID: "broad-glob", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "name what is to go, or the folder that holds it",
	Bad:    []string{`rm -rf /*`, `rm -rf ~/*`, `rm -rf .*`, `rm -rf **`},
	Good:   []string{`rm -rf /tmp/stage/*`, `rm -rf ~/.cache/app/*`, `rm -rf .cache .eslintcache`, `rm -rf build/**`},
	Analyzer: &analysis.Analyzer{
		Name: "broadglob", Requires: needsEffects,
		Run: each(checkBroadGlob, effect.Delete),
		Doc: `a pattern that reaches a whole home, system or working directory

The rule works out which folders a pattern can match. /*, /u*, ~/* and a bare * are
all reported. So is .*, which matches .git. A bare * is not reported after a cd into
an ordinary folder, if the script stops when that cd fails.`,
	},
}

func checkBroadGlob(pass *analysis.Pass, e *effect.Effect) {
	pattern := analyzer.Text(pass, e.Span)
	written := e.Target.Many && strings.ContainsAny(pattern, "*?[") && e.Span != e.Command
	if e.Condition != nil || !written || e.Target.Covers <= effect.TempDir || hasStep(e, effect.Emptied) {
		return
	}
	message := e.Action()
	if e.Target.Covers == effect.GitDir {
		message += ", which takes in .git"
	}
	reportWeighed(pass, e, analyzer.Weight{Harm: fileHarm(e), Confidence: lowIf(isPlannedWipe(pass, e))}, message, nil)
}
