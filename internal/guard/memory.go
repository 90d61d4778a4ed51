package guard

import (
	"fmt"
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
	return append(changes, j.madeBy(result, passes)...)
}

// madeBy returns the folders and databases that a call would start, and all that it starts or edits outside the workspace,
// which the next call may then change again. What is moved may be older, so a move makes its new place count again.
func (j *Judge) madeBy(result *analyzer.Result, passes bool) []state.Change {
	moves := slices.ContainsFunc(result.Effects, func(e effect.Effect) bool { return e.Kind == effect.Move })
	layout := j.Where.Layout()
	var changes []state.Change
	for i := range result.Effects {
		e := &result.Effects[i]
		top := layout.FolderOf(e.Target.Place().Folder())
		isOutside := top == "" && (e.Target.Zone == effect.Home || e.Target.Zone == effect.System)
		isInside := e.Target.Zone == effect.Workspace
		if e.Kind != effect.Create && e.Kind != effect.Write || !isOutside && !isInside || e.Traits.Has(effect.Versioned) || e.Host != "" {
			continue
		}
		made := ""
		for file := e.Target.Place().Folder(); len(file) > max(len(top), 1); file = path.Dir(file) {
			if moves && j.Where.Made[file] {
				changes = append(changes, state.Change{Path: file})
			}
			if !j.disk.Holds(file) {
				made = file
			}
		}
		named, _ := e.Target.Place().Literal()
		// Outside, the folders on the way do not count, since a person may well make and fill them if the call does not run.
		if isOutside && (made != "" || isCommitted(e)) {
			made = named
		}
		isPlainFile := isInside && made == named && path.Ext(made) != "" && !effect.IsDatabaseName(made)
		isKnown := slices.ContainsFunc(changes, func(change state.Change) bool { return change.Made && change.Path == made })
		if made != "" && !moves && !isPlainFile && !isKnown && (passes || isInside) {
			changes = append(changes, state.Change{Path: made, Made: true})
		}
	}
	return changes
}

// isCommitted reports whether an effect changes one file that git has, so that all that is new in it will be the conversation's.
func isCommitted(e *effect.Effect) bool {
	if e.Stake == nil || e.Target.Recursive {
		return false
	}
	losses, err := e.Stake.Losses(nil)
	return err == nil && len(losses) == 1 && losses[0].Standing == effect.Committed
}

// rememberTaints notes a call's downloads and copies of secrets before it is answered. If they were forgotten, a later call could
// run or send them, so such a call does not pass.
func (g *Guard) rememberTaints(call *Call, d *Decision) {
	if call.Session == "" || call.Session == DoctorSession || !slices.ContainsFunc(d.changes, state.Change.IsTaint) {
		return
	}
	err := g.Store.Remember(call.Session, d.changes)
	if d.changes = nil; err == nil || d.Verdict != analyzer.Allow || d.Granted {
		return
	}
	stop := Failure(fmt.Errorf("it stores a download or a secret, and that cannot be remembered: %w", err))
	if stop.calls, stop.command = d.calls, d.command; g.IsUnattended(call) {
		stop.Verdict = analyzer.Deny
	}
	*d = stop
}
