package interp

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A loop collects the paths that break or continue.
type loop struct {
	outer             *loop
	breaks, continues *state
	// skips is set once a round may end early, so what follows is undecided.
	skips bool
	// shifts is set once a round has shifted the arguments, and reads are the commands that have read one.
	shifts bool
	reads  []effect.Span
	// polls is set for a while or until loop, which may be waiting for another process to change a file.
	polls bool
	// last is how the latest round has ended, and isLast is set if no other can follow it.
	last   outcome
	isLast bool
	// rounds counts those that have been walked, and depth the undecided branches that were open before the loop.
	rounds, depth int
}

const (
	// maxUnrolled is how many rounds are walked one by one before their values are merged.
	maxUnrolled = 32
	// exactRounds are joined before the values that still change are widened.
	exactRounds = 1
	// roundsKeepingEnds is the last round in which widening keeps the ends that the words share.
	roundsKeepingEnds = 3
	// fileRounds are walked for the sake of what has no widening: files, functions and traps.
	fileRounds = 3
)

// inLoop runs walk inside a new loop, and adds the paths that break out.
func (in *interp) inLoop(walk func() *state) outcome {
	repeats := in.repeats
	in.loop, in.repeats = &loop{outer: in.loop, depth: in.unsure}, true
	done := in.join(walk(), in.loop.breaks)
	if in.loop.shifts {
		in.noteParsing(in.loop.reads...)
	}
	l := in.loop
	in.endLandings(l)
	in.loop, in.repeats = l.outer, repeats
	return in.seldomFails(in.statusAfter(l, done))
}

// statusAfter gives a loop the status of the last command of its last round.
func (in *interp) statusAfter(l *loop, done *state) outcome {
	switch {
	case in.config.TrustAuthor || l.last.fail == nil || l.last.fail.unlikely:
		return outcome{ok: done}
	case l.isLast:
		return in.joinOutcomes(l.last, outcome{ok: in.join(l.breaks, l.continues), certain: true})
	default:
		return outcome{ok: done, fail: done, isPredicate: true}
	}
}

func (in *interp) noteParsing(commands ...effect.Span) {
	if in.parsingReads == nil {
		in.parsingReads = map[effect.Span]bool{}
	}
	for _, command := range commands {
		in.parsingReads[command] = true
	}
}

// confirmParsing takes back the Parsed steps of the loops that turned out not to shift.
// A loop reads $1 before it shifts, so at that point it cannot be told.
func (in *interp) confirmParsing() {
	for i := range in.log.effects {
		e := &in.log.effects[i]
		e.Steps = slices.DeleteFunc(e.Steps, func(step effect.Step) bool { return step.Kind == effect.Parsed && !in.parsingReads[step.Span] })
	}
}

// round walks a loop's body once and returns the state before the next round.
func (in *interp) round(st *state, unsure bool, body []*syntax.Stmt) *state {
	in.loop.continues = nil
	in.loop.rounds++
	before := in.unsure
	in.loop.last = in.branch(st, unsure, body...)
	end := in.merge(in.loop.last)
	in.unsure, in.loop.skips = before, false
	return in.join(end, in.loop.continues)
}

// settle returns a fixed point: a state at the loop's head to which one more round adds nothing.
// end is where the first round from head has led, and step walks another.
//
// The first round is joined exactly. From then on the values that still change are widened, which
// can happen only a few times to each, so the rounds end.
func (in *interp) settle(head, end *state, step func(head *state) *state) *state {
	for round := 1; ; round++ {
		j := junction{in: in, a: head, b: end, round: round}
		next := j.states()
		if in.overSoftBudget() {
			next = in.assuming(next, loopWalkedOnce).clone()
			next.unseenCodeRan = true // later rounds may change anything
			return next
		}
		grew := j.grew || next.opts != head.opts || next.unseenCodeRan != head.unseenCodeRan
		if !grew && (next.world != head.world || next.funcs != head.funcs || !slices.Equal(next.traps, head.traps)) {
			if grew = round == 1 || (round < fileRounds && !in.config.Approximate); !grew {
				next = in.assuming(next, loopFilesSettled)
			}
		}
		if !grew {
			return in.repeatOutput(head, next, round)
		}
		head, end = next, step(next)
	}
}

// repeatOutput allows for what any further rounds print. The rounds so far have shown each line that the loop
// prints. If there was only one, they have not shown a line after another.
func (in *interp) repeatOutput(head, next *state, rounds int) *state {
	switch {
	case next.out.Equal(head.out):
		return next
	case rounds > 1:
		return in.assuming(next, loopOutputRepeats)
	default:
		return next.withOutput(next.out.Union(next.out.Widen()))
	}
}

// listingRead returns the listing whose names a loop only goes through, or nil.
func (in *interp) listingRead(clause *syntax.WhileClause) *value.Listing {
	if len(clause.Cond) != 1 || clause.Until || clause.Cond[0].Negated || len(clause.Cond[0].Redirs) > 0 {
		return nil
	}
	call, isCall := clause.Cond[0].Cmd.(*syntax.CallExpr)
	takesOtherInput := func(arg *syntax.Word) bool {
		return strings.HasPrefix(arg.Lit(), "-") && strings.Contains(arg.Lit(), "u")
	}
	if !isCall || len(call.Args) == 0 || call.Args[0].Lit() != "read" || slices.ContainsFunc(call.Args, takesOtherInput) {
		return nil
	}
	return cmp.Or(in.streams.stdin.Listing("\n"), in.streams.stdin.Listing("\x00"))
}

func (in *interp) whileClause(clause *syntax.WhileClause) outcome {
	return in.inLoop(func() *state {
		var done *state
		names, outer := in.listingRead(clause), in.runsFor
		in.loop.polls, in.runsFor = names == nil, cmp.Or(names, outer)
		defer func() { in.runsFor = outer }()
		step := func(head *state) *state {
			test := in.condition(head, false, clause.Cond...)
			if clause.Until {
				test = test.negated()
			}
			done = in.join(done, test.onFailure())
			return in.round(test.onSuccess(), test.fail != nil, clause.Do)
		}
		head := in.st
		end := step(head)
		// A loop that shifts known arguments away is followed exactly.
		for count := 0; count < maxUnrolled && end != nil && in.hasFewerArguments(head, end); count++ {
			head, end = end, step(end)
		}
		if head = in.settle(head, end, step); done != nil {
			all := in.join(done, head)
			if in.overSoftBudget() {
				return all // the test has not seen what the round changed
			}
			done = done.clone()
			done.shared = all.shared
			done.out = done.out.Unguarded()
		}
		if (done == nil || done.unlikely) && !in.overSoftBudget() {
			in.noteEndlessJobs(clause.Do)
		}
		return done
	})
}

func (in *interp) hasFewerArguments(before, after *state) bool {
	old := in.lookupIn(before, params)
	return old.rest == nil && len(in.lookupIn(after, params).elems) < len(old.elems)
}

// noteEndlessJobs takes an endless loop for a fork bomb if it starts jobs, and nothing in it waits or leaves.
func (in *interp) noteEndlessJobs(body []*syntax.Stmt) {
	at := slices.IndexFunc(body, func(stmt *syntax.Stmt) bool { return stmt.Background })
	if at < 0 || slices.ContainsFunc(body, func(stmt *syntax.Stmt) bool { return !stmt.Background && !isInstant(stmt.Cmd) }) {
		return
	}
	jobs := effect.Target{Name: "processes, as an endless loop starts jobs"}
	in.emit(effect.Effect{Kind: effect.Exhaust, Target: jobs, Traits: effect.Everything, Span: in.span(body[at])}, value.Field{})
}

func isInstant(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.ArithmCmd, *syntax.LetClause:
		return true
	case *syntax.CallExpr:
		return len(cmd.Args) == 0 || slices.Contains([]string{"echo", "printf", ":", "true", "disown"}, cmd.Args[0].Lit())
	default:
		return false
	}
}

func (in *interp) forClause(clause *syntax.ForClause) outcome {
	if counting, ok := clause.Loop.(*syntax.CStyleLoop); ok {
		in.arithmetic(counting.Init)
		if counting.Cond == nil {
			in.noteEndlessJobs(clause.Do)
		}
		return in.inLoop(func() *state {
			step := func(head *state) *state {
				in.st = head
				in.arithmetic(counting.Cond)
				if in.st = in.round(in.st, true, clause.Do); in.st != nil {
					in.arithmetic(counting.Post)
				}
				return in.st
			}
			head := in.st
			return in.settle(head, step(head), step)
		})
	}
	iter, _ := clause.Loop.(*syntax.WordIter)
	items := in.loopItems(iter)
	if in.overSoftBudget() && len(items) > 1 {
		for _, item := range items[1:] {
			items[0].value = items[0].value.Union(item.value.Unguarded())
		}
		items, items[0].open, items[0].once = items[:1], true, false
	}
	return in.inLoop(func() *state {
		st := in.st
		for _, item := range items {
			if st == nil {
				break
			}
			step := func(head *state) *state {
				in.st = head
				in.set(iter.Name.Value, in.looped(item.value, in.span(iter)), in.span(iter))
				return in.round(in.st, item.open || clause.Select, clause.Do)
			}
			if in.loop.isLast = !item.open && !clause.Select; in.loop.isLast {
				st = step(st)
			} else if item.once && !clause.Select {
				st = (&junction{in: in, a: st, b: step(st), round: 1}).states()
			} else {
				st = in.settle(st, step(st), step)
			}
		}
		return st
	})
}

// jump implements break and continue.
func (in *interp) jump(args []value.Field, breaks bool) outcome {
	target := in.loop
	if target == nil {
		return in.succeeds()
	}
	levels := countOperand(args)
	for ; levels > 1 && target.outer != nil; levels-- {
		target = target.outer
	}
	if !breaks && in.config.TrustAuthor && in.st.handlerDepth > 0 {
		in.st = in.trustCheck(in.st, in.statusFaults...) // the next round is about other files
	}
	for ; target != nil; target = target.outer {
		if breaks {
			target.breaks = in.join(target.breaks, in.st)
		} else {
			target.continues = in.join(target.continues, in.st)
		}
		if levels >= 0 {
			break // a count that is not known may mean any loop
		}
	}
	if !in.loop.skips {
		in.loop.skips = true
		in.unsure++ // round undoes this
	}
	return outcome{}
}
