package interp

import "github.com/bashrisk/bashrisk/analyzer/internal/value"

// branchFacts is an immutable list of the guards that hold on every path of a state, newest first.
//
// It is what keeps variables that were set together from coming apart. After
//
//	if c; then root=/; job=finish; else root=tmp; job=discard; fi
//
// the join gives "/" and "finish" the guard "came from the first side", and the other two its
// opposite. A test that leaves job only "discard" adds that word's guard here, and
// "/" then drops out of root wherever it is read. Forgetting a fact is always safe.
type branchFacts struct {
	guard *value.Guard
	// all is this guard and those before it, as far as one guard can hold them.
	all    *value.Guard
	next   *branchFacts
	length int
}

func (f *branchFacts) size() int {
	if f == nil {
		return 0
	}
	return f.length
}

func (f *branchFacts) summary() *value.Guard {
	if f == nil {
		return nil
	}
	return f.all
}

func (f *branchFacts) with(guard *value.Guard) *branchFacts {
	all := f.summary().And(guard)
	if all == f.summary() {
		return f
	}
	return &branchFacts{guard: guard, all: all, next: f, length: f.size() + 1}
}

// fork returns the facts that two lists share, and what each has learnt since.
func (f *branchFacts) fork(other *branchFacts) (shared *branchFacts, mine, theirs *value.Guard) {
	for count := 0; f != other; count++ {
		if f.size() >= other.size() {
			if count < maxFactsCompared {
				mine = f.guard.And(mine)
			}
			f = f.next
		} else {
			if count < maxFactsCompared {
				theirs = other.guard.And(theirs)
			}
			other = other.next
		}
	}
	return f, mine, theirs
}

// allows reports whether a guard can hold on some path of the state.
func (s *state) allows(guard *value.Guard) bool { return s.branches.summary().Allows(guard) }

// knowing returns the state on the paths where a guard holds; nil if there are none.
func (s *state) knowing(guard *value.Guard) *state {
	if s == nil || guard == nil {
		return s
	}
	if !s.allows(guard) {
		return nil
	}
	return s.withBranches(s.branches.with(guard))
}

func (s *state) withBranches(branches *branchFacts) *state {
	if s == nil || s.branches == branches {
		return s
	}
	s = s.clone()
	s.branches = branches
	return s
}

// learn is knowing for what a variable's value shows. Unseen code may have changed the
// variable since it got its guards, so only an author is trusted that it has not.
func (in *interp) learn(st *state, guard *value.Guard) *state {
	if st == nil || in.isCostly() || (st.unseenCodeRan && (!in.config.TrustAuthor || !st.allows(guard))) {
		return st
	}
	return st.knowing(guard)
}

func (in *interp) newChoice() value.Choice {
	in.choices++
	return in.choices
}
