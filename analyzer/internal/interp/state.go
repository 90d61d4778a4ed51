package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/internal/trie"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// A state is what is known on one set of paths through the source. It is never
// changed once shared; nil stands for code that is not reached.
type state struct {
	vars  *trie.Trie[variable]
	funcs *trie.Trie[callable]
	cwd   value.Value
	opts  options
	traps []*trap
	// unseenCodeRan is set once unseen code has run in this shell and may have changed anything.
	unseenCodeRan bool
	shared
}

// shared is the part of a state that outlives a subshell.
type shared struct {
	world    *world.World
	ruledOut *facts
	// pending are the failures that may have happened and gone unnoticed.
	pending []*value.Fault
	// out is what has been printed into the enclosing pipe or substitution.
	out value.Value
	// unlikely marks paths that are all but impossible. They are walked so that
	// nothing hides in them, and give way to any other in a join.
	unlikely bool
	// assumed are the shortcuts that have been taken on the way here.
	assumed assumptions
}

type options uint16

const (
	errexit options = 1 << iota
	nounset
	noglob
	pipefail
	noclobber
	dotglob
	inheritErrexit
	allexport
	lastpipe
	execfail
	nocasematch
	nullglob
	xtrace
	// widening options hold after a join if they may hold; the others only if they must.
	widening = dotglob | lastpipe | execfail | nocasematch | nullglob
)

// An outcome is the states after a command, by its exit status.
type outcome struct {
	ok, fail *state
	// isPredicate is set when a failure is a normal answer, as for test or grep -q, so that it is no fault.
	isPredicate bool
	// certain is set when a missing state is impossible, not just unlikely.
	certain bool
}

func (in *interp) succeeds() outcome { return outcome{ok: in.st} }
func (in *interp) mayFail() outcome  { return outcome{ok: in.st, fail: in.st} }
func (in *interp) either() outcome   { return outcome{ok: in.st, fail: in.st, isPredicate: true} }

func (o outcome) negated() outcome {
	o.ok, o.fail = o.fail, o.ok
	return o
}

// onSuccess returns the state in which to walk code that runs after success.
func (o outcome) onSuccess() *state {
	if o.ok != nil || o.certain {
		return o.ok
	}
	return o.fail.asUnlikely()
}

func (o outcome) onFailure() *state { return o.negated().onSuccess() }

// each returns the outcome with both states rewritten.
func (o outcome) each(rewrite func(*state) *state) outcome {
	shared := o.ok == o.fail
	if o.ok != nil {
		o.ok = rewrite(o.ok)
	}
	if shared {
		o.fail = o.ok
	} else if o.fail != nil {
		o.fail = rewrite(o.fail)
	}
	return o
}

func (s *state) clone() *state {
	copied := *s
	return &copied
}

func (s *state) asUnlikely() *state {
	if s == nil || s.unlikely {
		return s
	}
	s = s.clone()
	s.unlikely = true
	return s
}

// edit returns the current state, made safe to change.
func (in *interp) edit() *state {
	in.st = in.st.clone()
	return in.st
}

// merge returns the state after a command, whatever its status.
func (in *interp) merge(o outcome) *state { return in.join(o.ok, o.fail) }

func (in *interp) joinOutcomes(a, b outcome) outcome {
	if a.ok == nil && a.fail == nil {
		return b
	}
	if b.ok == nil && b.fail == nil {
		return a
	}
	joined := outcome{ok: in.join(a.ok, b.ok), isPredicate: a.isPredicate || b.isPredicate, certain: a.certain && b.certain}
	if a.ok == a.fail && b.ok == b.fail {
		joined.fail = joined.ok
	} else {
		joined.fail = in.join(a.fail, b.fail)
	}
	return joined
}

// join returns a state that covers the paths of both.
func (in *interp) join(a, b *state) *state {
	switch {
	case a == b || b == nil || (a != nil && b.unlikely && !a.unlikely):
		return a
	case a == nil || (a.unlikely && !b.unlikely):
		return b
	}
	in.spend(2)
	joined := *a
	joined.vars = a.vars.Merge(b.vars, func(slot int, x, y *variable) *variable {
		return in.joinVariables(in.names.List[slot], x, a, y, b)
	})
	joined.funcs = a.funcs.Merge(b.funcs, joinCallables)
	joined.world = in.joinWorlds(a.world, b.world)
	joined.cwd = joinValues(a.cwd, a, b.cwd, b)
	joined.out = joinValues(a.out, a, b.out, b)
	joined.opts = a.opts&b.opts | (a.opts|b.opts)&widening
	joined.traps = union(a.traps, b.traps)
	joined.pending = union(a.pending, b.pending)
	joined.ruledOut = a.ruledOut.intersect(b.ruledOut)
	joined.assumed = a.assumed | b.assumed
	joined.unseenCodeRan = a.unseenCodeRan || b.unseenCodeRan
	return &joined
}

// joinValues first applies each side's facts, which the joined state may lose.
func joinValues(x value.Value, a *state, y value.Value, b *state) value.Value {
	if len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0]) {
		return x
	}
	return a.refine(x).Union(b.refine(y))
}

// maxRemembered bounds the lists of traps, pending failures and function bodies.
const maxRemembered = 16

func union[T comparable](a, b []T) []T {
	a = slices.Clip(a) // others share it
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a[max(0, len(a)-maxRemembered):]
}
