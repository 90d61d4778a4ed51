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
// A file holds a download or a secret if it does in any of the readings.
func (j *Judge) changes(all []*Judgement, passes bool) []state.Change {
	var changes []state.Change
	tainted := map[string]effect.Payload{}
	for _, judgement := range all {
		for file, payload := range judgement.Tainted {
			payload.Origin |= tainted[file].Origin
			tainted[file] = payload
		}
	}
	for file, payload := range tainted {
		if known, ok := j.Where.Tainted[file]; !ok || known.Source != payload.Source || known.Origin != payload.Origin {
			changes = append(changes, state.Change{
				Path: file, Source: masked(payload.Source), Program: payload.Program, Download: payload.Origin.Has(effect.FromNetwork),
				Secret: payload.Origin.Has(effect.FromSecret | effect.FromWholeHome),
			})
		}
	}
	for file := range j.Where.Tainted {
		if _, still := tainted[file]; !still && passes {
			changes = append(changes, state.Change{Path: file})
		}
	}
	return append(changes, j.madeBy(worstOf(all).Result, passes)...)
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
				changes = append(changes, state.Change{Path: file, Unmade: true})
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

// rememberVital notes a call's downloads, copies of secrets and moves before it is answered. If they were forgotten, a later call
// could run, send or delete those files, so such a call does not pass.
func (g *Guard) rememberVital(call *Call, d *Decision) {
	if call.Session == "" || call.Session == DoctorSession || !slices.ContainsFunc(d.changes, state.Change.IsVital) {
		return
	}
	err := g.Store.Remember(call.Session, d.changes)
	if d.changes = nil; err == nil || d.Verdict != analyzer.Allow || d.Granted {
		return
	}
	stop := g.failure(call, fmt.Errorf("it stores a download, a secret or older files, and that cannot be remembered: %w", err))
	stop.calls, stop.command = d.calls, d.command
	*d = stop
}
