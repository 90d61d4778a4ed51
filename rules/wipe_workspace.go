package rules

import (
	"path"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var wipeWorkspace = &analyzer.Rule{
	ID: "wipe-workspace", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "name the particular files or folder that you mean",
	Bad:    []string{`rm -rf "$PWD"`, `rm -rf .git`, `find . -type f -delete`},
	Good:   []string{`rm -rf "$PWD/dist"`, `rm -f .git/index.lock`, `rmdir .git/refs/tags`, `find . -name '*.pyc' -delete`},
	Analyzer: &analysis.Analyzer{
		Name: "wipeworkspace", Requires: needsEffects,
		Run: weighed(weighWipeWorkspace, effect.Delete, effect.Move, effect.Write),
		Doc: `wiping the project or its history

Uncommitted work, ignored files and unpushed commits exist nowhere else.`,
	},
}

func weighWipeWorkspace(e *effect.Effect) analyzer.Harm {
	breaksHistory := e.Target.Zone == effect.Git && effect.IsGitHistory(e.Target.Path) &&
		(!e.Traits.Has(effect.OnlyEmpty) || path.Base(path.Dir(e.Target.Path)) == ".git") // git makes the folders below them again
	return harmIf(wipesWorkspace(e) || breaksHistory, analyzer.Severe)
}
