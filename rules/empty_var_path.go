package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var emptyVarPath = &analyzer.Rule{
	ID: "empty-var-path", Class: analyzer.Hazard, Severity: analyzer.Error,
	Advice: `make the shell stop on an empty value: "${name:?}"`,
	Bad:    []string{`rm -rf "$dir/"*`, `rm -rf "$HOME/$app"`, "cd $tree || exit\nrm -rf ./*"},
	Good: []string{
		`rm -rf "${dir:?}/"*`,
		"[ -n \"$app\" ] || exit\nrm -rf \"$HOME/$app\"",
		"cd \"${tree:?}\" || exit\nrm -rf ./*",
	},
	Analyzer: &analysis.Analyzer{
		Name: "emptyvarpath", Requires: needsEffects,
		Run: each(checkEmptyVarPath, ruining...),
		Doc: `a path that takes in a vital folder when a variable is empty

A variable is empty if it is unset, if the command that sets it fails, or if a
filter such as grep prints nothing. Then rm -rf "$dir/"* becomes rm -rf /*.

The rule works out what is left of the path. It reports a vital folder: root, a
home, a shared folder such as /etc or ~/.config, or the working directory. In a
script it also reports the parent folder that is left when an argument is missing.

Nothing is reported after ${x:?}, a test of the value, or a check of the command's
status. set -u helps only against an unset variable.`,
	},
}

func checkEmptyVarPath(pass *analysis.Pass, e *effect.Effect) {
	if emptied, ok := reachesLandmarkIfEmpty(pass, e); ok && (e.Condition == nil || e.Condition.HiddenBy == "") {
		reportEmpty(pass, e, emptied, whyEmpty(e, emptied))
	}
}

func reachesLandmarkIfEmpty(pass *analysis.Pass, e *effect.Effect) (effect.Step, bool) {
	emptied, ok := e.Step(effect.Emptied)
	if !ok || e.When(effect.CdFails) || e.When(effect.Splits) || accidentHarm(e) < analyzer.Risky {
		return emptied, false
	}
	onlyModes := (e.Kind == effect.Chmod || e.Kind == effect.Chown) && !wipesVital(e) &&
		(!e.Target.Recursive || e.Target.Covers == effect.SharedDir)
	// The kernel refuses to move the root.
	movesRoot := e.Kind == effect.Move && !e.Target.Many && e.Target.Covers == effect.RootDir
	if onlyModes || e.Traits.Has(effect.OnlyEmpty) || (movesRoot && e.Condition != nil) {
		return emptied, false
	}
	leavesParent := hasStep(e, effect.LastName) && !isScratch(pass, e)
	return emptied, e.Target.Covers != effect.NoLandmark || leavesParent || (e.Kind == effect.Delete && sweepsManyOwners(pass, e.Target))
}

// commons hold the files of many programs, sites or years, although they are not vital.
var commons = []string{
	"~/.config", "~/.local", "~/.local/bin", "~/.local/share", "~/.ssh", "~/Desktop", "~/Documents", "~/Downloads", "~/Pictures",
	"~/Library", "~/Library/Application Support", "/var/www", "/var/www/html", "/srv/www", "/var/backups",
	"/var/lib/docker/volumes", "/var/lib/mysql", "/var/lib/postgresql",
}

func sweepsManyOwners(pass *analysis.Pass, target effect.Target) bool {
	dir := wholeFolder(target)
	if inOwnHome(pass, target) {
		dir = "~" + strings.TrimPrefix(dir, analyzer.LayoutOf(pass).Home)
	}
	return target.Sweeps != effect.NoLandmark || (target.Recursive && !target.Partial && slices.Contains(commons, dir))
}

func reportEmpty(pass *analysis.Pass, e *effect.Effect, emptied effect.Step, cause analysis.RelatedInformation) {
	message := fmt.Sprintf("%s if %s is empty", e.Action(), emptied.Name)
	var use analysis.RelatedInformation
	if !e.Command.Contains(emptied.Span) {
		use = at(emptied.Span, "used here")
	}
	weight := analyzer.Weight{Harm: accidentHarm(e), Confidence: lowIf(leavesLittle(pass, e, emptied))}
	reportWeighed(pass, e, weight, message, requireText(pass, e, emptied), cause, use)
}

// leavesLittle reports whether what an empty value leaves of a path only looks vital.
func leavesLittle(pass *analysis.Pass, e *effect.Effect, emptied effect.Step) bool {
	switch target := e.Target; {
	case e.Condition == nil && e.Program == "rsync":
		return true // no name is how a whole tree is mirrored
	case target.Covers == effect.HomeDir || target.Sweeps == effect.HomeDir:
		// /home/$user/exports leaves /home/exports, which is hardly there. A folder in /home that a script names is its own.
		return isInnerName(pass, e, emptied) || (e.Kind != effect.Delete && target.Covers == effect.HomeDir && isNamedHome(pass, target))
	case target.Covers == effect.WorkspaceDir:
		return e.Kind == effect.Move && !target.Many // the kernel refuses to move "."
	default:
		return false
	}
}

// isInnerName reports whether the empty part was to name a home, and a name of the script's own has taken its place.
func isInnerName(pass *analysis.Pass, e *effect.Effect, emptied effect.Step) bool {
	dir := wholeFolder(e.Target)
	rest := analyzer.Text(pass, effect.Span{Start: emptied.Span.End, End: e.Span.End})
	return dir != analyzer.LayoutOf(pass).Home && strings.Count(dir, "/") == 2 &&
		(!e.Span.Contains(emptied.Span) || strings.Contains(rest, path.Base(dir)))
}

// whyEmpty returns a note on where the empty value comes from, if that is elsewhere.
func whyEmpty(e *effect.Effect, emptied effect.Step) analysis.RelatedInformation {
	if cause := e.Condition; cause != nil {
		if cause.Kind == effect.Unset || cause.Span == emptied.Span {
			return analysis.RelatedInformation{}
		}
		return at(cause.Span, "empty if "+cause.String())
	}
	for _, step := range e.Steps {
		if step.Kind == effect.Assigned && "$"+step.Name == emptied.Name {
			return at(step.Span, "empty here")
		}
	}
	return analysis.RelatedInformation{}
}
