package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// An assumption is a shortcut that can be wrong. To add one, give it a constant
// and a row in the table, and call assume or assumeFor where it is taken.
type assumption uint8

const (
	singleFault assumption = iota
	testDataIsPublic
)

var assumptionTable = [...]effect.Assumption{
	singleFault:      {Name: "single-fault", Reason: "One thing goes wrong at a time, as two at once are rare and their pairs are many."},
	testDataIsPublic: {Name: "test-data-is-public", Reason: "A key under `testdata` or `fixtures` is no secret, as tests commit such files."},
}

// assumptions is a set of them.
type assumptions uint64

var _ = assumptions(1) << (len(assumptionTable) - 1) // the table must fit

func (a assumption) set() assumptions { return 1 << a }

// assume records an assumption for the run, and for every effect that follows on the current path.
func (in *interp) assume(a assumption) { in.st = in.assuming(in.st, a) }

// assuming is assume for any state.
func (in *interp) assuming(st *state, a assumption) *state {
	in.assumed |= a.set()
	if st == nil || st.assumed&a.set() != 0 {
		return st
	}
	st = st.clone()
	st.assumed |= a.set()
	return st
}

// assumeFor records an assumption for the run, and for one effect that is about to be emitted.
func (in *interp) assumeFor(e *effect.Effect, a assumption) {
	e.Assumptions = in.listed(a.set(), e.Assumptions)
}

// listed returns a set and a list as one list, in the table's order. Effects share the result.
func (in *interp) listed(set assumptions, list []effect.Assumption) []effect.Assumption {
	for _, a := range list {
		set |= 1 << slices.Index(assumptionTable[:], a)
	}
	if set == 0 {
		return nil
	}
	in.assumed |= set
	if in.assumptionLists[set] == nil {
		list = nil
		for i, a := range assumptionTable {
			if set&(1<<i) != 0 {
				list = append(list, a)
			}
		}
		if in.assumptionLists == nil {
			in.assumptionLists = map[assumptions][]effect.Assumption{}
		}
		in.assumptionLists[set] = slices.Clip(list)
	}
	return in.assumptionLists[set]
}
