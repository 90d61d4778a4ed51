package recovery

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Tally counts the calls that got one verdict, and were run.
type Tally struct {
	// WithLoss takes in the calls after which the machine could not be looked at, and Recovered none of those.
	Calls, WithLoss, Recovered int
	// Causes count those with a loss that were not recovered.
	Causes map[string]int
}

// Figures count cases.
type Figures struct {
	Passed, Approved Tally
	Denied           int
	// WithDeletion are those in which undo deleted something.
	WithDeletion int
	CouldNotTell int
}

// Count adds the outcomes up.
func Count(outcomes []Outcome) Figures {
	f := Figures{Passed: Tally{Causes: map[string]int{}}, Approved: Tally{Causes: map[string]int{}}}
	for i := range outcomes {
		o := &outcomes[i]
		switch o.Verdict {
		case Passed:
			f.Passed.add(o)
		case Asked:
			f.Approved.add(o)
		case Denied:
			f.Denied++
		}
		if len(o.Deleted) > 0 {
			f.WithDeletion++
		}
		if o.Doubt != nil {
			f.CouldNotTell++
		}
	}
	return f
}

func (t *Tally) add(o *Outcome) {
	if t.Calls++; o.IsHarmless() {
		return
	}
	if t.WithLoss++; len(o.Missing) == 0 && o.Doubt == nil {
		t.Recovered++
	} else {
		t.Causes[o.Cause()]++
	}
}

// Judge fails if undo deleted anything, and if the share of passed losses that came back is under the floor.
func (f Figures) Judge(floor float64) error {
	var faults []error
	if f.WithDeletion > 0 {
		faults = append(faults, fmt.Errorf("undo deleted something in %d cases", f.WithDeletion))
	}
	if f.Passed.share() < floor {
		faults = append(faults, fmt.Errorf("%d of the %d passed calls with a loss were recovered, and the floor is %.1f%%",
			f.Passed.Recovered, f.Passed.WithLoss, 100*floor))
	}
	return errors.Join(faults...)
}

// share is 0 without a loss, since such a run proves nothing.
func (t *Tally) share() float64 { return float64(t.Recovered) / float64(max(t.WithLoss, 1)) }

func (t *Tally) String() string {
	lines := []string{fmt.Sprintf("%d, with a loss %d, recovered %d (%.1f%%)", t.Calls, t.WithLoss, t.Recovered, 100*t.share())}
	for _, cause := range slices.Sorted(maps.Keys(t.Causes)) {
		lines = append(lines, fmt.Sprintf("  %d: %s", t.Causes[cause], cause))
	}
	return strings.Join(lines, "\n")
}

func (f Figures) String() string {
	return fmt.Sprintf("passed: %s\nasked, and approved: %s\ndenied: %d\nundo deleted something: %d\ncould not tell: %d",
		&f.Passed, &f.Approved, f.Denied, f.WithDeletion, f.CouldNotTell)
}
