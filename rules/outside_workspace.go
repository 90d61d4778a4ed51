package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var outsideWorkspace = &analyzer.Rule{
	ID: "outside-workspace", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "work inside the project or a temporary folder",
	Lift:   analyzer.ByPath,
	Bad:    []string{`rm -r ~/Documents/taxes`, `cp tool /usr/local/bin/`, `rm -rf ../website`},
	Good:   []string{`rm -r docs/old`, `cp tool /tmp/`, `ls ../website`},
	Analyzer: &analysis.Analyzer{
		Name: "outsideworkspace", Requires: needsEffects,
		Run: weighed(weighOutsideWorkspace, effect.Create, effect.Write, effect.Append, effect.Delete, effect.Move),
		Doc: `writing, moving or deleting outside the workspace and the temporary folders

What lies there is not the project's, and version control cannot restore it.
Making an empty folder in a home loses nothing and passes.`,
	},
}

func weighOutsideWorkspace(e *effect.Effect) analyzer.Harm {
	zone := e.Target.Zone
	switch {
	case wipesVital(e) || wipesWorkspace(e) || changesStartup(e):
		return harmless // other rules report these
	case zone == effect.Home && e.ProgramTraits.Has(effect.MakesFolders):
		return harmless
	default:
		outside := zone == effect.Home || zone == effect.System || zone == effect.Device
		return harmIf(outside || e.Target.Covers == effect.TempDir, fileHarm(e))
	}
}
