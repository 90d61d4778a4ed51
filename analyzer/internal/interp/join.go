package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// A junction is one join of two states.
type junction struct {
	in   *interp
	a, b *state
	// round is set at the head of a loop, where b is the end of that round and a the head before it.
	// What the loop changes loses its guards there, since the same join is passed many times in one run.
	round int
	// grew is set once b has added to a variable or to the working directory of a loop's head.
	grew bool
	// bIsUnlikely is set when b is an unlikely path and a is not.
	bIsUnlikely bool
	// shared are the facts of both sides, and onA and onB the guards that the words of each side get.
	shared   *branchFacts
	onA, onB *value.Guard
	// either is what both sides have learnt between them.
	either *value.Guard
	// apart is set once onA and onB exclude each other.
	apart bool
}

// join returns a state that covers the paths of both.
func (in *interp) join(a, b *state) *state {
	if a == b || b == nil {
		return a
	}
	j := junction{in: in, a: a, b: b}
	return j.states()
}

func (j *junction) states() *state {
	in, a, b := j.in, j.a, j.b
	switch {
	case a == b || b == nil:
		return a
	case a == nil:
		return b
	case a.unlikely != b.unlikely:
		if a.unlikely {
			a, b = b, a
		}
		if b.aborted {
			return a
		}
		if in.config.TrustAuthor {
			return in.assuming(a, unlikelyPathIgnored)
		}
		j.a, j.b, j.bIsUnlikely = a, b, true
	}
	in.spend(2)
	if !in.isCostly() {
		j.fork()
	}
	joined := *a
	joined.vars = a.vars.Merge(b.vars, j.slots)
	joined.funcs = a.funcs.Merge(b.funcs, in.joinCallables)
	joined.world = a.world.Join(b.world)
	joined.cwd = j.values(a.cwd, b.cwd, false)
	j.grew = j.grew || (j.round > 0 && !joined.cwd.Equal(a.cwd))
	joined.out = j.outputs()
	joined.opts = a.opts&b.opts | (a.opts|b.opts)&mayHold
	joined.traps = unionNoting(in, a.traps, b.traps)
	if !j.bIsUnlikely {
		// Taking an unlikely path is its one fault, so no other counts on it.
		joined.pending = union(a.pending, b.pending)
		joined.pending = joined.pending[max(0, len(joined.pending)-maxRemembered):]
		joined.ruledOut = a.ruledOut.intersect(b.ruledOut)
	}
	joined.missing = joinMissing(a.missing, b.missing)
	joined.history, joined.handlerDepth = a.history.Merge(b.history, world.JoinEvents), min(a.handlerDepth, b.handlerDepth)
	joined.branches = j.joinedFacts()
	joined.aborted = a.aborted && b.aborted
	joined.assumed = a.assumed | b.assumed
	joined.unseenCodeRan = a.unseenCodeRan || b.unseenCodeRan
	return &joined
}

func (j *junction) fork() {
	j.shared, j.onA, j.onB = j.a.branches.fork(j.b.branches)
	if j.round == 0 {
		j.either = j.onA.Or(j.onB)
	}
}

func (j *junction) joinedFacts() *branchFacts {
	if j.either == nil {
		return j.shared
	}
	return j.shared.with(j.either)
}

// guarded returns the words of both sides, each under its side's guard.
func (j *junction) guarded(x, y value.Value) value.Value {
	if x.Equal(y) {
		return x
	}
	if !j.apart && j.onA.Allows(j.onB) {
		// No test tells the sides apart, so the join itself is the choice.
		side := j.in.newChoice()
		j.onA, j.onB = j.onA.And(side.Is(true)), j.onB.And(side.Is(false))
	}
	j.apart = true
	return x.Guarded(j.onA).Union(y.Guarded(j.onB))
}

func isSameValue(x, y value.Value) bool { return len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0]) }

// values first applies each side's facts, which the joined state may lose.
func (j *junction) values(x, y value.Value, keepEnds bool) value.Value {
	if isSameValue(x, y) {
		return x
	}
	if j.round == 0 && j.in.isCostly() {
		j.in.assumed |= joinsCoarsened.set()
		return j.a.refine(x).Unguarded().CoarseUnion(j.b.refine(y).Unguarded(), !j.in.overSoftBudget())
	}
	if j.round == 0 {
		return j.guarded(j.a.refine(x), j.b.refine(y))
	}
	return j.unguarded(x, y, keepEnds)
}

// unguarded joins values that are not tied to a side, and widens them once a loop has had its exact rounds.
func (j *junction) unguarded(x, y value.Value, keepEnds bool) value.Value {
	if isSameValue(x, y) {
		return x
	}
	x, y = j.a.refine(x).Unguarded(), j.b.refine(y).Unguarded()
	if j.round <= exactRounds || len(x) == 0 {
		return x.Union(y)
	}
	if slices.ContainsFunc(y, func(word value.Word) bool { return word.When != nil }) {
		j.in.assumed |= singleFault.set()
	}
	return x.WidenWith(y, keepEnds && j.round <= roundsKeepingEnds)
}

// outputs are not widened, as no round reads what an earlier one printed.
func (j *junction) outputs() value.Value {
	if j.round == 0 || isSameValue(j.a.out, j.b.out) {
		return j.values(j.a.out, j.b.out, false)
	}
	return j.a.refine(j.a.out).Unguarded().Union(j.b.refine(j.b.out).Unguarded())
}

// slots joins two variables of which one may be the inherited one.
func (j *junction) slots(slot int, x, y *variable) *variable {
	original, name := x, j.in.names.List[slot]
	if y == nil {
		if y = j.in.inherit(name); j.bIsUnlikely && y.first()[0].Sole() != nil {
			return x // it would take a second mishap for the caller to have set it
		}
		y = j.unassigned(name, j.b, x)
	}
	if x == nil {
		x = j.unassigned(name, j.a, y)
	}
	if j.round > 0 && x.version == y.version && x.version != 0 {
		return original // the round has only tested it
	}
	joined := j.variables(x, y)
	if j.round > 0 && joined != x {
		j.grew = j.grew || !joined.equal(x) || j.in.questionedVersions[x.version]
	}
	if joined == x {
		return original
	}
	return joined
}

// variables returns x itself if y adds nothing.
func (j *junction) variables(x, y *variable) *variable {
	j.in.spend(2)
	joined := variable{attrs: x.attrs | y.attrs, shifted: min(x.shifted, y.shifted), generation: max(x.generation, y.generation)}
	if x.version == y.version && x.version != 0 {
		joined.version = x.version
	} else if j.round == 0 && !j.in.isCostly() {
		joined.version = j.in.newVersion()
	}
	versionFits := joined.version == x.version || j.in.isCostly() // no more questions are asked then
	if joined.attrs&array == 0 {
		v := j.values(x.first(), y.first(), true)
		if joined.hasFormOf(x) && versionFits && x.rest == nil && len(x.elems) == 1 && v.Equal(x.first()) {
			return x
		}
		return joined.holding(v)
	}
	common := 0
	for common < min(len(x.elems), len(y.elems)) && x.keyAt(common) == y.keyAt(common) {
		joined.elems = append(joined.elems, j.values(x.elems[common], y.elems[common], true))
		common++
	}
	joined.keys = x.keys[:min(common, len(x.keys))]
	j.in.spend(len(x.elems) + len(y.elems))
	joined.rest = j.unguarded(j.a.elementsFrom(x, common), j.b.elementsFrom(y, common), true)
	j.spell(&joined, x, y)
	if versionFits && joined.equal(x) {
		return x
	}
	return new(joined)
}

// elementsFrom returns a value that may be any element from an index on.
func (s *state) elementsFrom(list *variable, index int) value.Value {
	rest := list.rest
	for _, elem := range list.elems[index:] {
		rest = rest.Union(s.refine(elem).Unguarded())
	}
	return rest
}

// spell keeps the lists of both sides whole, where joining them element by element would lose their order.
func (j *junction) spell(joined, x, y *variable) {
	switch {
	case len(x.elems) == len(y.elems) && x.whole == nil && y.whole == nil, j.in.isCostly(), !x.isSpellable() || !y.isSpellable():
	case j.round == 0:
		joined.whole = j.guarded(j.in.spelled(j.a, x), j.in.spelled(j.b, y))
	case x.isOpen:
		joined.whole, joined.isOpen = x.whole, true
	default:
		joined.whole, joined.isOpen = j.in.spelled(j.a, x).Unguarded().Union(j.in.spelled(j.b, y).Unguarded()), true
	}
}

// joinLists returns the array that is any of the lists of fields, each under its guard.
func (in *interp) joinLists(lines []commandLine, skipped int) *variable {
	var joined *variable
	var covered *state
	for _, line := range lines {
		list, st := listOf(line.fields[skipped:]), in.st.withBranches(in.st.branches.with(line.guard))
		if joined != nil {
			j := junction{in: in, a: covered, b: st}
			j.fork()
			list, st = j.variables(joined, list), st.withBranches(j.joinedFacts())
		}
		joined, covered = list, st
	}
	return joined
}

// maxRemembered bounds the lists of traps, pending failures and function bodies.
const maxRemembered = 16

// unionNoting returns the items of both lists, and records it if the oldest have to go.
func unionNoting[T comparable](in *interp, a, b []T) []T {
	all := union(a, b)
	if len(all) > maxRemembered {
		in.assumed |= oldestForgotten.set()
	}
	return all[max(0, len(all)-maxRemembered):]
}

func union[T comparable](a, b []T) []T {
	a = slices.Clip(a) // others share it
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}
