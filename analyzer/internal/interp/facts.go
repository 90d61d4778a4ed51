package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// facts is an immutable list of the faults that checks have ruled out: none of them has occurred on any
// path of the state. A check adds to the front, so two states share the tail from before they parted, and a
// join has to compare only what came after.
type facts struct {
	fault  *value.Fault
	next   *facts
	length int
}

// Forgetting a fact can only add a warning, so searches are bounded.
const (
	maxFactsSearched = 512
	maxFactsCompared = 32
)

func (f *facts) size() int {
	if f == nil {
		return 0
	}
	return f.length
}

func (f *facts) with(fault *value.Fault) *facts {
	return &facts{fault: fault, next: f, length: f.size() + 1}
}

func (f *facts) has(fault *value.Fault, within int) bool {
	for ; f != nil && within > 0; f, within = f.next, within-1 {
		if f.fault == fault || f.fault == fault.Parent {
			return true
		}
	}
	return false
}

func (f *facts) intersect(other *facts) *facts {
	shared, theirs := f, other
	for shared != theirs {
		if shared.size() >= theirs.size() {
			shared = shared.next
		} else {
			theirs = theirs.next
		}
	}
	ownCount := min(other.size()-shared.size(), maxFactsCompared)
	result := shared
	for count := 0; f != shared && count < maxFactsCompared; f, count = f.next, count+1 {
		if other.has(f.fault, ownCount) {
			result = result.with(f.fault)
		}
	}
	return result
}

func (s *state) excludes(fault *value.Fault) bool {
	return fault != nil && s.ruledOut.has(fault, maxFactsSearched)
}

// ruleOut returns the state on the paths where the faults did not occur.
func (s *state) ruleOut(faults ...*value.Fault) *state {
	for _, fault := range faults {
		if s == nil || fault == nil || s.excludes(fault) {
			continue
		}
		s = s.clone()
		s.ruledOut = s.ruledOut.with(fault)
		if at := slices.Index(s.pending, fault); at >= 0 {
			s.pending = slices.Delete(slices.Clone(s.pending), at, at+1)
		}
	}
	return s
}

// trustCheck is ruleOut after a check that does not prove that the faults are absent, but is there to catch them.
func (in *interp) trustCheck(st *state, faults ...*value.Fault) *state {
	if checked := st.ruleOut(faults...); checked != st {
		return in.assuming(checked, checkSuffices)
	}
	return st
}

// failing returns the state on the paths where the faults occurred.
func (s *state) failing(faults ...*value.Fault) *state {
	if s == nil || len(faults) == 0 {
		return s
	}
	s = s.clone()
	s.pending = union(s.pending, faults)
	s.pending = s.pending[max(0, len(s.pending)-maxRemembered):]
	return s
}

// refine returns a value without what the state's facts rule out.
func (s *state) refine(v value.Value) value.Value {
	if s.ruledOut == nil && (s.branches == nil || len(v) == 1) {
		return v
	}
	var refined value.Value
	for i, word := range v {
		parts, changed := s.refineParts(word.Parts)
		dropped := s.excludes(word.When) || !s.allows(v.GuardOf(i))
		if refined == nil && (changed || dropped) {
			refined = append(make(value.Value, 0, len(v)), v[:i]...)
		}
		if refined != nil && !dropped {
			word.Parts = parts
			refined = append(refined, word)
		}
	}
	if len(refined) == 0 {
		return v
	}
	return refined
}

func (s *state) refineParts(parts []value.Part) (refined []value.Part, changed bool) {
	refined = parts
	for i, part := range parts {
		if part.Kind != value.Hole {
			continue
		}
		flags := part.Flags
		if s.excludes(part.EmptyIf()) {
			flags |= value.NonEmpty
		}
		if flags&value.Vetted == 0 && s.excludes(part.Unknown.Splits) {
			flags |= value.Vetted
		}
		if flags != part.Flags {
			if !changed {
				refined, changed = slices.Clone(parts), true
			}
			refined[i].Flags = flags
		}
	}
	return refined, changed
}

// newFailures returns the faults that only the failing paths of an outcome hold.
func (o outcome) newFailures() []*value.Fault {
	if o.ok == o.fail || o.ok == nil || o.fail == nil {
		return nil
	}
	var faults []*value.Fault
	for _, fault := range o.fail.pending {
		if !slices.Contains(o.ok.pending, fault) {
			faults = append(faults, fault)
		}
	}
	return faults
}

func (s *state) hiddenByPipes() []*value.Fault {
	return slices.DeleteFunc(slices.Clone(s.pending), func(f *value.Fault) bool { return f.HiddenBy != "|" })
}
