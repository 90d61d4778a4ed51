package value

// A Choice names something that is true or false in any one run of the source: which
// side of a join the run came from, or how it answered a test. Later ones are larger.
type Choice int32

// A Guard is a condition on choices, as an ordered binary decision diagram with the
// latest choice at the root. Nil always holds.
//
// Guards are only ever used as "this is known to hold", so a weaker one is never
// wrong. That is what bounds their cost: an operation whose result would be
// large gives a weaker one. It is also why there is no negation.
type Guard struct {
	choice  Choice
	size    int32
	yes, no *Guard
}

// Never is the guard that no run satisfies.
var Never = &Guard{}

const (
	maxGuardSize = 48  // nodes, with shared ones counted each time
	maxGuardWork = 192 // nodes visited by one operation
)

// Is returns the guard that holds when the choice has the given answer.
func (c Choice) Is(answer bool) *Guard {
	if answer {
		return decide(c, nil, Never)
	}
	return decide(c, Never, nil)
}

func decide(c Choice, yes, no *Guard) *Guard {
	if yes.equal(no) {
		return yes
	}
	return &Guard{choice: c, size: 1 + yes.nodes() + no.nodes(), yes: yes, no: no}
}

func (g *Guard) nodes() int32 {
	if g == nil {
		return 0
	}
	return g.size
}

func (g *Guard) equal(other *Guard) bool {
	return g == other || (g != nil && other != nil && g.choice == other.choice && g.size == other.size &&
		g.yes.equal(other.yes) && g.no.equal(other.no))
}

// given returns the guard for each answer to a choice that is no earlier than its root.
func (g *Guard) given(c Choice) (yes, no *Guard) {
	if g.choice == c {
		return g.yes, g.no
	}
	return g, g
}

// And returns a guard that holds whenever both do. If that is too large it is other,
// so the more recent knowledge belongs there.
func (g *Guard) And(other *Guard) *Guard {
	work := maxGuardWork
	if both := combine(g, other, nil, Never, &work); both.nodes() <= maxGuardSize && work > 0 {
		return both
	}
	return other
}

// Or returns a guard that holds whenever either does.
func (g *Guard) Or(other *Guard) *Guard {
	work := maxGuardWork
	if either := combine(g, other, Never, nil, &work); either.nodes() <= maxGuardSize {
		return either
	}
	return nil
}

// combine is And or Or, by which constant leaves the other operand as it is and which decides the result.
func combine(a, b, neutral, decisive *Guard, work *int) *Guard {
	switch {
	case a == decisive || b == decisive:
		return decisive
	case a == neutral:
		return b
	case b == neutral || a == b:
		return a
	case *work <= 0:
		return nil
	}
	*work--
	c := max(a.choice, b.choice)
	aYes, aNo := a.given(c)
	bYes, bNo := b.given(c)
	yes, no := combine(aYes, bYes, neutral, decisive, work), combine(aNo, bNo, neutral, decisive, work)
	switch {
	case yes == aYes && no == aNo:
		return a
	case yes == bYes && no == bNo:
		return b
	}
	return decide(c, yes, no)
}

// Allows reports whether some run may satisfy both guards.
func (g *Guard) Allows(other *Guard) bool {
	work := maxGuardWork
	return allows(g, other, &work)
}

func allows(a, b *Guard, work *int) bool {
	if a == Never || b == Never {
		return false
	}
	if *work--; a == nil || b == nil || a == b || *work < 0 {
		return true
	}
	c := max(a.choice, b.choice)
	aYes, aNo := a.given(c)
	bYes, bNo := b.given(c)
	return allows(aYes, bYes, work) || allows(aNo, bNo, work)
}

// Guarded returns the value with each word holding only under g as well.
func (v Value) Guarded(g *Guard) Value {
	if g == nil {
		return v
	}
	if len(v) == 1 {
		return v.withGuards(func(*Guard) *Guard { return g })
	}
	return v.withGuards(g.And)
}

// Unguarded returns the value without its guards.
func (v Value) Unguarded() Value { return v.withGuards(func(*Guard) *Guard { return nil }) }

func (v Value) withGuards(change func(*Guard) *Guard) Value {
	changed := v
	for i := range v {
		if guard := change(v[i].Guard); guard != v[i].Guard {
			if &changed[0] == &v[0] {
				changed = append(make(Value, 0, len(v)), v...)
			}
			changed[i].Guard = guard
		}
	}
	return changed
}

// Guard returns what is known of a run in which the value is one of these words.
func (v Value) Guard() *Guard {
	guard := Never
	for i := range v {
		guard = guard.Or(v[i].Guard)
	}
	return guard
}

// GuardOf returns the guard of one word. That of a value's only word tells nothing, as there is no other to be.
func (v Value) GuardOf(index int) *Guard {
	if len(v) == 1 {
		return nil
	}
	return v[index].Guard
}
