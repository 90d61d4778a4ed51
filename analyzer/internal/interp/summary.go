package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A summary is what one call of a function came to. Functions that call each
// other in loops would take exponential time, so in a script a function that
// has proved costly is not walked again for the same arguments. A command
// gets no such shortcut: it is followed exactly, or runs into the step limit.
type summary struct {
	arguments *variable
	before    *state
	result    outcome
	exits     int
}

// The steps that a function may take before calls with arguments that it has
// seen are reused, and before all are.
const (
	costlyFunction = 1_500
	spentFunction  = 20_000
)

// overSoftBudget reports whether a script has taken so many steps that each further loop is walked only once.
func (in *interp) overSoftBudget() bool { return in.config.Approximate && in.steps > maxSteps/8 }

func (in *interp) summarize(f *function, call summary) {
	if in.config.Approximate && f.spent > costlyFunction/4 {
		f.summaries = append(f.summaries[max(0, len(f.summaries)-maxRemembered):], call)
	}
}

func (in *interp) reuse(f *function, name string, arguments *variable) (outcome, bool) {
	if f.spent < costlyFunction || len(f.summaries) == 0 {
		return outcome{}, false
	}
	at := slices.IndexFunc(f.summaries, func(s summary) bool { return s.arguments.equal(arguments) })
	if at < 0 && f.spent < spentFunction && !in.overSoftBudget() {
		return outcome{}, false
	}
	if at < 0 {
		at = len(f.summaries) - 1
	}
	repeated := value.Field{Word: value.Text("this further call of " + name), Span: in.command}
	in.emitNamed(effect.Opaque, repeated, 0, effect.Payload{})
	in.printUnknown(name)
	earlier, now := f.summaries[at], in.st
	if earlier.result.ok == nil && earlier.result.fail == nil {
		return outcome{ok: now.asUnlikely()}, true
	}
	earlier.result.certain = false
	in.exitsWritten += earlier.exits
	return earlier.result.each(func(after *state) *state {
		st := now.clone()
		st.unseenCodeRan = true
		after.vars.Merge(earlier.before.vars, func(slot int, assigned, _ *variable) *variable {
			in.spend(1)
			st.vars = st.vars.With(slot, after.refineVariable(assigned))
			return assigned
		})
		return st
	}), true
}

// refineVariable returns a scalar with the state's facts applied, for use in another state.
func (s *state) refineVariable(v *variable) *variable {
	if v == nil || len(v.elems) != 1 {
		return v
	}
	refined := *v
	refined.elems = []value.Value{s.refine(v.elems[0])}
	return &refined
}
