package guard

import (
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

// changes returns what to remember of a call that may run. Only one that surely does clears a file's name.
func (j *Judge) changes(result *analyzer.Result, passes bool) []state.Change {
	var changes []state.Change
	for file, payload := range result.Tainted {
		if known, ok := j.Where.Tainted[file]; !ok || known.Source != payload.Source {
			changes = append(changes, state.Change{
				Path: file, Source: masked(payload.Source), Program: payload.Program, Download: payload.Origin.Has(effect.FromNetwork),
				Secret: payload.Origin.Has(effect.FromSecret | effect.FromWholeHome),
			})
		}
	}
	for file := range j.Where.Tainted {
		if _, still := result.Tainted[file]; !still && passes {
			changes = append(changes, state.Change{Path: file})
		}
	}
	return append(changes, j.madeBy(result)...)
}

// madeBy returns the folders and databases that a call would start. What is moved may be older, so a move makes its new place count again.
func (j *Judge) madeBy(result *analyzer.Result) []state.Change {
	moves := slices.ContainsFunc(result.Effects, func(e effect.Effect) bool { return e.Kind == effect.Move })
	var changes []state.Change
	for i := range result.Effects {
		e := &result.Effects[i]
		if (e.Kind != effect.Create && e.Kind != effect.Write) || e.Target.Zone != effect.Workspace || e.Traits.Has(effect.Versioned) {
			continue
		}
		outermost := ""
		for file := e.Target.Place().Folder(); len(file) > len(j.Where.Layout().Workspace); file = path.Dir(file) {
			if moves && j.Where.Made[file] {
				changes = append(changes, state.Change{Path: file})
			}
			if !j.disk.Holds(file) {
				outermost = file
			}
		}
		named, _ := e.Target.Place().Literal()
		isPlainFile := outermost == named && path.Ext(outermost) != "" && !effect.IsDatabaseName(outermost)
		if change := (state.Change{Path: outermost, Made: true}); outermost != "" && !moves && !isPlainFile && !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return changes
}
