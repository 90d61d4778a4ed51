package value

import "github.com/bashrisk/bashrisk/analyzer/effect"

// A Trail is an immutable list of steps, nearest first. Nil is the empty trail.
type Trail struct {
	step   effect.Step
	next   *Trail
	length int
}

// Past maxTrail only steps that a rule can act on are kept, and past twice that none.
const maxTrail = 6

// Add returns the trail with one more step.
func (t *Trail) Add(step effect.Step) *Trail {
	if t == nil {
		return &Trail{step: step, length: 1}
	}
	if t.length >= 2*maxTrail || (t.length >= maxTrail && step.Kind == effect.Assigned) {
		return t
	}
	return &Trail{step: step, next: t, length: t.length + 1}
}

// AppendTo appends the trail's steps to a slice.
func (t *Trail) AppendTo(steps []effect.Step) []effect.Step {
	for ; t != nil; t = t.next {
		steps = append(steps, t.step)
	}
	return steps
}

func (t *Trail) join(other *Trail) *Trail {
	if other == nil || other == t {
		return t
	}
	for ; t != nil && other.length < 2*maxTrail; t = t.next {
		other = other.Add(t.step)
	}
	return other
}

// Via returns the word with one more step on its trail.
func (w Word) Via(kind effect.StepKind, name string, span effect.Span) Word {
	w.Trail = w.Trail.Add(effect.Step{Kind: kind, Name: name, Span: span})
	return w
}

// Has reports whether the trail holds a step of the kind.
func (t *Trail) Has(kind effect.StepKind) bool {
	_, found := t.Nearest(kind)
	return found
}

// Nearest returns the trail's first step of a kind.
func (t *Trail) Nearest(kind effect.StepKind) (effect.Step, bool) {
	for ; t != nil; t = t.next {
		if t.step.Kind == kind {
			return t.step, true
		}
	}
	return effect.Step{}, false
}
