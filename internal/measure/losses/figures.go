package losses

import (
	"errors"
	"fmt"
)

// Figures count cases.
type Figures struct {
	Cases, WithLoss int
	// Missed are those in which a real loss was not predicted.
	Missed               int
	Exact, ExactWithLoss int
	// ExactInAll are the exact ones that have no unexpected loss either.
	ExactInAll   int
	CouldNotTell int
}

// Count adds the outcomes up.
func Count(outcomes []Outcome) Figures {
	count := func(holds func(*Outcome) bool) (n int) {
		for i := range outcomes {
			if holds(&outcomes[i]) {
				n++
			}
		}
		return n
	}
	return Figures{
		Cases:         len(outcomes),
		WithLoss:      count(func(o *Outcome) bool { return len(o.Real) > 0 }),
		Missed:        count((*Outcome).IsMiss),
		Exact:         count((*Outcome).IsExact),
		ExactWithLoss: count(func(o *Outcome) bool { return o.IsExact() && len(o.Real) > 0 }),
		ExactInAll:    count(func(o *Outcome) bool { return o.IsExact() && len(o.Unexpected) == 0 }),
		CouldNotTell:  count(func(o *Outcome) bool { return o.Doubt != nil }),
	}
}

// Judge fails on any miss, and if the share of exact cases is under the floor.
func (f Figures) Judge(floor float64) error {
	var faults []error
	if f.Missed > 0 {
		faults = append(faults, fmt.Errorf("%d cases have a loss that was not predicted", f.Missed))
	}
	if f.Cases == 0 || float64(f.Exact)/float64(f.Cases) < floor {
		faults = append(faults, fmt.Errorf("%s are exact, and the floor is %.1f%%", share(f.Exact, f.Cases), 100*floor))
	}
	return errors.Join(faults...)
}

func (f Figures) String() string {
	return fmt.Sprintf("cases: %d\nwith a real loss: %s\nwith a missed loss: %d\n"+
		"exact: %s\nexact, of those with a loss: %s\nexact, counting unexpected losses as predicted: %s\ncould not tell: %d",
		f.Cases, share(f.WithLoss, f.Cases), f.Missed, share(f.Exact, f.Cases), share(f.ExactWithLoss, f.WithLoss),
		share(f.ExactInAll, f.Cases), f.CouldNotTell)
}

func share(part, whole int) string {
	return fmt.Sprintf("%d (%.1f%%)", part, 100*float64(part)/float64(max(whole, 1)))
}
