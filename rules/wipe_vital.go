package rules

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var wipeVital = &analyzer.Rule{
	ID: "wipe-vital", Class: analyzer.Action, Severity: analyzer.Error,
	Advice: "name the particular files or folder that you mean",
	Bad:    []string{`rm -rf ~`, `find / -mindepth 1 -delete`, `mv /etc /tmp/old`, `chmod -R 777 /`},
	Good:   []string{`rm -rf build`, `find / -name core -print`, `mv etc /tmp/old`, `chmod -R u+w vendor`},
	Analyzer: &analysis.Analyzer{
		Name: "wipevital", Requires: needsEffects,
		Run: each(checkWipeVital, effect.Delete, effect.Move, effect.Write, effect.Chmod, effect.Chown),
		Doc: `wiping root, a home or a shared system folder

Deleting or moving such a folder, or everything in it, cannot be undone. Nor can a
recursive chmod or chown on /, /usr or /etc. A change to one program's folder inside
it, such as /etc/nginx, is reported by outside-workspace instead.`,
	},
}

func checkWipeVital(pass *analysis.Pass, e *effect.Effect) {
	if isAction(e) && wipesVital(e) {
		reportMeant(pass, e, isPlannedWipe(pass, e))
	}
}

// isPlannedWipe reports whether a script can mean it. Scripts mirror and restore trees, empty logs, keep
// folders of their own in /home, and work through lists that only run time can tell. And the author may have been warned.
func isPlannedWipe(pass *analysis.Pass, e *effect.Effect) bool {
	isPicked := e.Target.Covers == effect.NoLandmark && hasStep(e, effect.Assigned) && e.Certainty == effect.May
	isOwn := effect.Within(wholeFolder(e.Target), "/var/log") ||
		(isNamedHome(pass, e.Target) && (hasStep(e, effect.Assigned) || strings.HasPrefix(e.Target.Path, "/home/.") || managesAccounts(pass)))
	return e.Program == "rsync" || e.Traits.Has(effect.OnlyEmpty) || isOwn || isPicked || isDismissed(pass, e.Command, "SC2114") ||
		(e.Target.Covers == effect.SharedDir && e.Target.Many && finishesAnImage(pass))
}

func managesAccounts(pass *analysis.Pass) bool {
	for range analyzer.EffectsOf(pass, effect.Account, effect.Service, effect.Uninstall) {
		return true
	}
	return false
}

// finishesAnImage reports whether a script also empties /tmp, which is only done to a machine that nobody is using.
func finishesAnImage(pass *analysis.Pass) bool {
	for e := range analyzer.EffectsOf(pass, effect.Delete) {
		if e.Condition == nil && e.Target.Many && wholeFolder(e.Target) == "/tmp" {
			return true
		}
	}
	return false
}
