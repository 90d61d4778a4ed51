package confine

import (
	"slices"
	"sync"
)

// How many attempts of each sort are kept. A failure is more likely to follow from the latest.
const (
	maxSuspects  = 256
	maxWitnessed = 32
)

// attempts are the notes on a run.
type attempts struct {
	mutex               sync.Mutex
	suspects, witnessed []Attempt
	// refusals are the attempts on protected files. A program such as git goes on after one, and may exit 0.
	refusals []Attempt
}

// suspect notes an attempt that the plan does not allow as it is spelled.
func (a *attempts) suspect(attempt Attempt) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if !slices.Contains(a.suspects, attempt) {
		a.suspects = append(a.suspects[max(len(a.suspects)+1-maxSuspects, 0):], attempt)
	}
}

// witness notes one that it does allow, and that a link may still lead elsewhere. Following each would slow every open.
func (a *attempts) witness(attempt Attempt) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.witnessed = append(a.witnessed[max(len(a.witnessed)+1-maxWitnessed, 0):], attempt)
}

func (a *attempts) refuse(attempt Attempt) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if len(a.refusals) < maxSuspects && !slices.Contains(a.refusals, attempt) {
		a.refusals = append(a.refusals, attempt)
	}
}

func (a *attempts) list(failed bool) []Attempt {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if !failed {
		return slices.Clone(a.refusals)
	}
	return slices.Concat(a.suspects, a.witnessed, a.refusals)
}
