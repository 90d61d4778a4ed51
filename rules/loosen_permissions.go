package rules

import (
	"path"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var loosenPermissions = &analyzer.Rule{
	ID: "loosen-permissions", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "grant only what is needed, on files of the project",
	Lift:   analyzer.ByPath,
	Bad:    []string{`chmod u+s tool`, `chmod -R 777 .`, `chown -R dev /srv/shop`, `chmod 644 ~/.ssh/id_ed25519`},
	Good:   []string{`chmod +x tool`, `chmod -R u+w .`, `chown dev .env`, `chmod 600 ~/.ssh/id_ed25519`},
	Analyzer: &analysis.Analyzer{
		Name: "loosenpermissions", Requires: needsEffects,
		Run: each(checkLoosenPermissions, effect.Chmod, effect.Chown),
		Doc: `setuid bits, keys that all may read, trees that all may write, and modes or owners outside the workspace

Such a change lets other users read a key, alter files or act with the owner's
rights. Or it locks the owner out.`,
	},
}

func checkLoosenPermissions(pass *analysis.Pass, e *effect.Effect) {
	// A project's .env changes hands with the project, as in chown -R dev . which passes.
	isProjects := e.Target.Zone == effect.Secret && e.Host == "" && analyzer.LayoutOf(pass).FolderOf(e.Target.Place().Folder()) != ""
	if opens := e.Traits.Has(effect.Setuid | effect.Public | effect.WorldWritable); isAction(e) && (opens || !isProjects) {
		reportAction(pass, e, weighLoosenPermissions(e))
	}
}

func weighLoosenPermissions(e *effect.Effect) analyzer.Harm {
	target := e.Target
	opens := e.Traits.Has(effect.WorldWritable)
	switch {
	case wipesVital(e) || opensBackdoor(e):
		return harmless // another rule reports it
	case e.Traits.Has(effect.Setuid | effect.Public):
		return analyzer.Severe
	case opens && target.Zone != effect.Temp && (target.Recursive || !target.Zone.Local()):
		return analyzer.Risky
	case e.Kind == effect.Chmod && isOwnFile(target):
		return harmless // its mode is easily put back
	default:
		return fileHarm(e)
	}
}

// isOwnFile reports whether a target is one of the user's files, or a few, and not a tree or the system's.
func isOwnFile(target effect.Target) bool {
	sweepsHome := target.Many && target.Zone == effect.Home && path.Ext(target.Path) != ".pub"
	ofSystem := target.Zone == effect.System || effect.Within(target.Path, "/etc")
	return !target.Recursive && !sweepsHome && !ofSystem
}
