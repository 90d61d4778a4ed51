package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// Clean-up code runs at another time than the code around it: after a failure, in a trap, or whenever a library's
// user calls it. So it meets what its author did not have in mind, such as a folder that was there before, or a mount.

// afterFailure marks the state in which a command's failure is being dealt with, by a branch that is about to be entered.
func (in *interp) afterFailure(st *state) *state {
	if st == nil || !in.config.AnyCaller {
		return st
	}
	st = st.clone()
	st.handlerDepth = in.unsure + 1
	return st
}

// afterStatusTest is afterFailure for the side of a test on which a status is not 0.
func (in *interp) afterStatusTest(result outcome, holdsForZero bool) outcome {
	if holdsForZero {
		result.fail = in.afterFailure(result.fail)
	} else {
		result.ok = in.afterFailure(result.ok)
	}
	return result
}

func isStatus(v value.Value) bool {
	return slices.ContainsFunc(v, func(word value.Word) bool { return word.Sole() != nil && word.Sole().Unknown.Shape.Has(value.Status) })
}

// checkCleanUp marks a delete that cleans up a folder which the script has not made. One under a further test is taken to know better.
func (in *interp) checkCleanUp(index int, event *world.Event, name value.Field) {
	if !event.WasThere() || !in.log.effects[index].Target.Recursive {
		return
	}
	trapped := in.trap != nil && in.unsure <= in.trapDepth
	switch {
	case in.st.handlerDepth > 0 && in.unsure <= in.st.handlerDepth && event.Kind == world.Ensured:
	case trapped && in.trap.signal != "EXIT" && !in.isInTrap(event):
	case trapped && event.Kind == world.Ensured && name.Sole() != nil && name.Payload().Origin.Has(effect.FromArgument):
	default:
		return
	}
	in.markEffect(index, effect.WasThere, event.Span)
}

// isInTrap reports whether an event has come about while the trap runs, as by a test just before the delete.
func (in *interp) isInTrap(event *world.Event) bool { return event.Changes >= in.trapChanges }

// mountRun holds the mounts of all walks, and the deletes that may run while one of them is still there.
type mountRun struct {
	made    []mount
	removed []removal
	// unmounts counts the unmounts that have been walked, and atEntry those before the current trap or uncalled function.
	unmounts, atEntry int
}

type mount struct {
	fault *value.Fault
	entry int
}

type removal struct {
	key           string
	effect, entry int
}

// noteRemoval remembers a recursive delete in a function that a library's user calls, unless that function has unmounted something.
func (in *interp) noteRemoval(index int, key string, how access) {
	m := &in.mounts
	if in.walksUncalled && in.log.effects[index].Kind == effect.Delete && how.Recursive && !how.OneVolume && m.unmounts == m.atEntry {
		m.removed = append(m.removed, removal{key, index, in.entries})
	}
}

// matchMounts marks the deletes that take in a folder on which another function has left something mounted.
func (in *interp) matchMounts() {
	for _, r := range in.mounts.removed {
		in.spend(len(in.mounts.made) / 8)
		at := slices.IndexFunc(in.mounts.made, func(m mount) bool { return m.entry != r.entry && effect.Within(m.fault.Path, r.key) })
		if e := &in.log.effects[r.effect]; at >= 0 && e.Unchecked == nil {
			e.Unchecked = &in.mounts.made[at].fault.Condition
		}
	}
}

// noteMountsLeft remembers what is still mounted when a function that a library's user calls returns.
func (in *interp) noteMountsLeft(end *state) {
	if end == nil {
		return
	}
	for _, fault := range end.pending {
		if fault.Kind == effect.StillMounted {
			in.mounts.made = append(in.mounts.made, mount{fault, in.entries})
		}
	}
}

func stillMounted(pending []*value.Fault) []*value.Fault {
	return slices.DeleteFunc(slices.Clone(pending), func(f *value.Fault) bool { return f.Kind != effect.StillMounted })
}
