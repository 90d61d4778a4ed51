package interp

import (
	"github.com/bashrisk/bashrisk/analyzer/internal/trie"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// A state is what is known on one set of paths through the source; nil stands for code that is not reached.
//
// Its invariant is that every run which gets here fits it: each variable has one of its words, no fault that
// is ruled out has occurred, and the facts about branches hold. It is never changed once shared, and its
// maps are persistent. So a branch costs nothing, and a join visits only what the two sides do not share.
type state struct {
	vars  *trie.Trie[variable]
	funcs *trie.Trie[callable]
	cwd   value.Value
	opts  options
	traps []*trap
	// unseenCodeRan is set once unseen code has run in this shell and may have changed anything.
	unseenCodeRan bool
	// missing is code that every path has run, and that was not found.
	missing *missingCode
	// handlerDepth is set where a command has surely failed: the undecided branches that are open in the code that deals with it.
	handlerDepth int
	// branches are what tests have shown. They end with a subshell, whose tests the parent may pass by.
	branches *branchFacts
	shared
}

// shared is the part of a state that outlives a subshell.
type shared struct {
	world    *world.World
	history  *trie.Trie[world.Event]
	ruledOut *facts
	// pending are the failures that may have happened and gone unnoticed.
	pending []*value.Fault
	// out is what has been printed into the enclosing pipe or substitution.
	out value.Value
	// unlikely marks paths on which a command that hardly ever fails has failed. They are walked so that nothing
	// hides in them. In a join they give way to any other path only if the author is trusted.
	unlikely bool
	// aborted marks unlikely paths on which ${x:?} has ended the shell. They always give way.
	aborted bool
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
	nocaseglob
	xtrace
	// The mayHold options hold after a join if they may hold; the others only if they must.
	mayHold = dotglob | lastpipe | execfail | nocasematch | nullglob | nocaseglob
)

// An outcome is the states after a command, by its exit status.
//
// Keeping the two apart is what makes checks work: `a || exit` goes on with only what held when a
// succeeded. A nil state is a status that the command does not have; if both are nil it does not return.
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

// surelySucceeds is the outcome of a command that has no way to fail.
func (in *interp) surelySucceeds() outcome { return outcome{ok: in.st, certain: true} }

// seldomFails gives an outcome the unlikely failure that it leaves out, so that what
// `&&` then skips is not taken as done. An author is trusted that there is none.
func (in *interp) seldomFails(o outcome) outcome {
	if o.fail == nil && !o.certain && !in.config.TrustAuthor {
		o.fail = o.ok.asUnlikely()
	}
	return o
}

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
