package rules

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var onlyCopy = &analyzer.Rule{
	ID: "only-copy", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice:    "commit it, or move it to a temporary folder",
	OnlyLoses: true,
	Analyzer: &analysis.Analyzer{
		Name: "onlycopy", Requires: needsEffects, Run: runOnlyCopy,
		Doc: `deleting a folder or a database of the workspace that exists nowhere else

Only the hook and check --disk report this, since it takes a look at the files and
at git.

Deleting a folder is reported if it holds edited or untracked files, a repository
that is not pushed, or databases, secrets or uploads that git ignores. Files are
followed through moves and copies: mv notes old && rm -r old is reported, and cp -r
notes old && rm -r notes is not.

Build output does not count, nor do files that the agent has made in this
conversation. Deleting or replacing single files is ordinary work, and is not
reported unless one is a database.`,
	},
}

func runOnlyCopy(pass *analysis.Pass) (any, error) {
	for e := range analyzer.EffectsOf(pass, effect.Delete, effect.Write) {
		switch {
		case e.Stake == nil || e.Target.Covers != effect.NoLandmark: // other rules report a wipe
		case !e.Traits.Has(effect.Versioned | effect.Edits):
			checkOnlyCopy(pass, e)
		case e.Kind == effect.Write && e.Traits.Has(effect.Versioned) && e.Target.Many:
			checkIgnoredByGit(pass, e, "overwrites", isMissed)
		case e.Kind == effect.Delete && e.Target.Recursive: // a work tree, whose other ignored files were copied there
			checkIgnoredByGit(pass, e, "deletes", func(loss effect.Loss) bool { return loss.IsData && isMissed(loss) })
		}
	}
	return nil, nil
}

func checkOnlyCopy(pass *analysis.Pass, e *effect.Effect) {
	name := e.Target.Place().Base()
	isVague := name.Has(effect.Picked) || name.Has(effect.UnknownValue)
	sweeps := e.Kind == effect.Delete && e.Target.Many && name.IsAnyName() && !isVague
	inProject := isProjectZone(e.Target.Zone)
	losses, err := e.Stake.Losses(func(loss effect.Loss) bool {
		return (inProject || isProjectZone(loss.Zone)) && (loss.WithFolder || sweeps || !isVague && effect.IsDatabaseName(loss.Path))
	})
	lost := slices.DeleteFunc(losses, func(loss effect.Loss) bool { return !isMissed(loss) })
	mayTakeMuch := e.Kind == effect.Delete && (e.Target.Recursive || sweeps) || !isVague && effect.IsDatabaseName(lastText(name))
	switch {
	case len(lost) == 1 && lost[0].Path == e.Target.Place().Folder():
		report(pass, e, analyzer.Risky, e.String()+", of which git has no copy")
	case len(lost) > 0:
		report(pass, e, analyzer.Risky, fmt.Sprintf("%s, the only copy of %s", e, namesOf(lost)))
	case err != nil && inProject && mayTakeMuch:
		report(pass, e, analyzer.Risky, fmt.Sprintf("%s, and it cannot be told if there is another copy (%v)", e, err))
	}
}

// checkIgnoredByGit finds the ignored files that git replaces or removes without a word.
func checkIgnoredByGit(pass *analysis.Pass, e *effect.Effect, verb string, counts func(effect.Loss) bool) {
	losses, err := e.Stake.Losses(nil) // git itself refuses to lose any other work
	lost := slices.DeleteFunc(losses, func(loss effect.Loss) bool { return loss.Work != effect.IgnoredFile || !counts(loss) })
	switch {
	case !isProjectZone(e.Target.Zone):
	case len(lost) > 0:
		report(pass, e, analyzer.Risky, verb+" the only copy of "+namesOf(lost))
	case err != nil && e.Kind == effect.Delete:
		report(pass, e, analyzer.Risky, fmt.Sprintf("%s, and it cannot be told if it holds ignored data (%v)", e, err))
	case err != nil && !errors.Is(err, errors.ErrUnsupported): // or any checkout of a branch in a variable would ask
		report(pass, e, analyzer.Risky, fmt.Sprintf("may overwrite files that git ignores, and it cannot be told which (%v)", err))
	}
}

func isProjectZone(zone effect.Zone) bool { return zone.Local() && zone != effect.Temp }

func lastText(name effect.Place) string {
	if parts := name.Parts(); len(parts) > 0 {
		return parts[len(parts)-1].Text
	}
	return ""
}
