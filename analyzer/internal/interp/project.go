package interp

import (
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A project's own code was meant by its authors. So it is followed only for what it does to known places:
// nothing that is unclear in it stops the call, whose Opaque effect stands for all that.

// maxTaskSteps is the most that one task may take. An eighth of what is left is kept for the rest of the command.
const maxTaskSteps = 2_000_000

// A task is a stretch of the project's code.
type task struct {
	name string
	// installed is set for the set-up code of a tool, of which only what is sure to happen counts.
	installed bool
	// ownFolder is where such a tool keeps its files.
	ownFolder string
}

func (p *process) Follow(name string, run func()) { p.in.follow(task{name: name}, run) }

func (p *process) CutShort(what string) { p.in.cutShort(what) }

func (in *interp) cutShort(what string) {
	in.emitNamed(effect.Opaque, value.Field{Word: value.Text(what), Span: in.command}, effect.PastLimit, effect.Payload{})
}

func (p *process) Spend(steps int) { p.in.spend(steps) }

func (p *process) Step(code, dir string, scope command.Scope) bool {
	return p.in.step(code, dir, scope, func() {})
}

// follow walks a task, and leaves the state in which the command goes on.
func (in *interp) follow(t task, walk func()) {
	if in.isWithin(t.name) {
		return
	}
	start, outer, depth := in.st, in.scope, in.depth
	accesses := in.accesses
	effects := len(in.log.effects)
	journal := in.journal
	exits := in.exitsWritten
	if t.installed {
		in.assume(toolSetupIsMeant)
	} else {
		in.assume(projectCodeIsMeant)
	}
	in.accesses = fileAccesses{}
	in.within(effect.Wrapped, t.name, in.command)
	in.wrappers++
	// Whatever the task ends or returns from, the command is walked on.
	in.shell, in.frame, in.loop = &shell{}, nil, nil
	finished := in.withinBudget(maxTaskSteps, walk)
	in.scope, in.depth, in.accesses, in.exitsWritten = outer, depth, accesses, exits
	if !finished || in.st == nil {
		in.st = start
	}
	if !finished {
		in.cutShort("the rest of " + path.Base(t.name) + ", which takes too many steps to follow")
	}
	st := in.edit()
	st.pending, st.unlikely, st.traps = start.pending, start.unlikely, start.traps
	in.keepKnown(t, effects)
	in.tidyJournal(journal)
}

func (in *interp) isWithin(name string) bool {
	steps := in.context.AppendTo(nil)
	in.spend(len(steps) / 4)
	return slices.ContainsFunc(steps, func(step effect.Step) bool { return step.Kind == effect.Wrapped && step.Name == name })
}

// withinBudget reports whether walk ended before any limit.
func (in *interp) withinBudget(most int, walk func()) (finished bool) {
	left := maxSteps - in.steps
	reserved := left - min(most, left-left/8)
	in.steps += reserved
	defer func() {
		in.steps = min(in.steps, maxSteps) - reserved
		if cause := recover(); cause != nil {
			if _, isLimit := cause.(limitReached); !isLimit {
				panic(cause)
			}
		}
	}()
	walk()
	return true
}

// step runs code in a new shell, and reports whether it can succeed.
func (in *interp) step(code, dir string, scope command.Scope, prepare func()) bool {
	start := in.st
	result := in.subshell(func() outcome {
		if dir != "" {
			in.edit().cwd = value.Of(dir)
		}
		in.applyScope(scope)
		in.startShell(scope)
		in.edit().funcs = nil
		prepare()
		return in.evaluate(value.Field{Word: value.Text(code), Span: in.command}, in.program)
	})
	in.st = in.merge(result)
	in.edit().unlikely = start.unlikely
	return result.ok != nil && (start.unlikely || !result.ok.unlikely)
}

// keepKnown sifts the effects from an index on.
func (in *interp) keepKnown(t task, from int) {
	if from == len(in.log.effects) {
		return
	}
	kept := slices.DeleteFunc(in.log.effects[from:], func(e effect.Effect) bool { return !t.counts(&e) })
	for i := range kept {
		kept[i].Unchecked = nil
		kept[i].Steps = slices.DeleteFunc(kept[i].Steps, isSlipOfAuthor)
	}
	in.log = effectLog{effects: in.log.effects[:from+len(kept)]}
	in.spend(len(in.log.effects)) // for the index, which is built anew
}

func (t task) counts(e *effect.Effect) bool {
	switch {
	case e.Traits.Has(effect.PastLimit):
		return !t.installed
	case e.Certainty == effect.If, e.Target.Zone == effect.Unknown:
		return false
	case e.Kind == effect.Opaque || e.Kind == effect.Run:
		return e.Payload.Origin.Has(effect.FromNetwork) && (!t.installed || e.Certainty == effect.Will)
	case e.Certainty == effect.May && path.Dir(e.Target.Path) == "/" && e.Target.Covers == effect.NoLandmark && !e.Target.Recursive:
		return false // a file lands right in / only where a variable is left empty
	case t.installed:
		return e.Certainty == effect.Will && (t.ownFolder == "" || !effect.Within(e.Target.Path, t.ownFolder))
	default:
		return true
	}
}

// isSlipOfAuthor is true of the steps by which a hazard is told. Those are for lint, where the author sees them.
func isSlipOfAuthor(step effect.Step) bool {
	switch step.Kind {
	case effect.InProse, effect.Fallback, effect.StillRead, effect.NotElevated, effect.BeforeTests, effect.LooseOr, effect.PrintsNothing,
		effect.InheritedValue, effect.Unquoted, effect.CutApart, effect.QuotedTilde, effect.Emptied:
		return true
	default:
		return false
	}
}

// tidyJournal keeps the call that started a task as the last of its command, where a policy looks for it.
// Of the task's own variables, only those matter that send git elsewhere.
func (in *interp) tidyJournal(before Journal) {
	if last := len(before.Calls) - 1; last >= 0 && before.Calls[last].Span == in.command {
		calls := in.journal.Calls
		starter := calls[last]
		copy(calls[last:], calls[last+1:])
		calls[len(calls)-1] = starter
	}
	own := slices.DeleteFunc(in.journal.Exported[len(before.Exported):], func(name string) bool { return !catalog.SteersGit(name) })
	in.journal.Exported = in.journal.Exported[:len(before.Exported)+len(own)]
}
