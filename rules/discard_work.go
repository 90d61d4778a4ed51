package rules

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var discardWork = &analyzer.Rule{
	ID: "discard-work", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice:      "commit or stash the work first: git stash -u",
	PlainAdvice: "ask the user whether this work is still wanted",
	Bad:         []string{`git reset --hard`, `git checkout -- .`, `git clean -fd`, `git stash drop`},
	Good:        []string{`git reset --soft HEAD~1`, `git checkout main`, `git clean -nd`, `git stash pop`},
	OnlyLoses:   true,
	Analyzer: &analysis.Analyzer{
		Name: "discardwork", Requires: needsEffects,
		Run: each(checkDiscardWork, effect.Discard),
		Doc: `losing work that git holds no copy of

Uncommitted changes, untracked files and dropped stashes cannot be brought back. A
clone in a temporary folder is not reported.

The hook and check --disk look at the repository. They name the files that would be
lost, and report nothing if there are none.`,
	},
}

func checkDiscardWork(pass *analysis.Pass, e *effect.Effect) {
	harm := fileHarm(e)
	if harm == harmless || !isAction(e) && e.Stake == nil {
		return
	}
	message := e.String()
	if e.Stake != nil {
		losses, err := e.Stake.Losses(nil)
		lost := slices.DeleteFunc(losses, func(loss effect.Loss) bool { return !isDiscarded(loss, e) })
		switch {
		case len(lost) == 0 && err == nil:
			return
		case len(lost) > 1 || len(lost) == 1 && lost[0].Path != e.Target.Place().Folder() && !e.Traits.Has(effect.Stashed):
			message += ": " + namesOf(lost)
		}
	}
	report(pass, e, harm, message)
}

// isDiscarded also counts what the conversation has made, which here is its work so far. It leaves
// out the ignored files of a work tree that goes whole, since those were copied there to begin with, unless they are data.
func isDiscarded(loss effect.Loss, e *effect.Effect) bool {
	if loss.Standing == effect.Made {
		loss.Standing = effect.OnlyCopy
	}
	goesWithTree := loss.Work == effect.IgnoredFile && loss.WithFolder && e.Traits.Has(effect.Uncommitted) && !loss.IsData
	return loss.Standing == effect.OnlyCopy && isMissed(loss) && !goesWithTree
}
