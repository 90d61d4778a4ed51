package interp

import (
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
	// parses is set for a loop that shifts through the arguments.
	parses bool
	// polls is set for a while or until loop, which may be waiting for another process to change a file.
	polls bool
}

const (
	// maxUnrolled is how many rounds are walked one by one before their values are merged.
	maxUnrolled = 32
	// exactRounds are walked before the variables that still change are widened.
	exactRounds = 2
	maxRounds   = 6
)

// inLoop runs walk inside a new loop, and adds the paths that break out.
func (in *interp) inLoop(walk func() *state) outcome {
	repeats := in.repeats
	in.loop, in.repeats = &loop{outer: in.loop}, true
	done := in.join(walk(), in.loop.breaks)
	in.loop, in.repeats = in.loop.outer, repeats
	return outcome{ok: done}
}

// round walks a loop's body once and returns the state before the next round.
func (in *interp) round(st *state, unsure bool, body []*syntax.Stmt) *state {
	in.loop.continues = nil
	before := in.unsure
	end := in.merge(in.branch(st, unsure, body...))
	in.unsure, in.loop.skips = before, false
	return in.join(end, in.loop.continues)
}

// settle repeats step until the state at the loop's head stops growing.
func (in *interp) settle(head *state, step func(head *state) *state) *state {
	for count := 1; head != nil; count++ {
		next := in.join(head, step(head))
		if in.overSoftBudget() {
			next = next.clone()
			next.unseenCodeRan = true // later rounds may change anything
			return next
		}
		if count >= exactRounds {
			next = widen(head, next)
		}
		if count == maxRounds || (next.vars == head.vars && next.cwd.Equal(head.cwd) && (count > 1 || next.world == head.world)) {
			if !next.out.Equal(head.out) && count == 1 {
				next = next.clone()
				next.out = next.out.Union(next.out.Widen()) // any number of rounds may have printed
			}
			return next
		}
		head = next
	}
	return nil
}

func widen(head, next *state) *state {
	next = next.clone()
	next.vars = head.vars.Merge(next.vars, func(_ int, before, now *variable) *variable {
		if before == nil || now == nil {
			return now
		}
		wide := *now
		if now.attrs&array == 0 {
			wide.elems = []value.Value{widenBeyond(before.first(), now.first())}
		} else {
			wide.rest = widenBeyond(before.rest, now.rest)
		}
		if wide.equal(before) {
			return before
		}
		return &wide
	})
	next.cwd = widenBeyond(head.cwd, next.cwd)
	return next
}

// widenBeyond keeps the words that the first rounds gave, and makes one unknown
// of those that later rounds add. Further faults are not followed.
func widenBeyond(before, now value.Value) value.Value {
	added := slices.DeleteFunc(slices.Clone(now), func(word value.Word) bool {
		return word.When != nil || len(before.Union(value.Value{word})) == len(before) && len(before) < value.MaxAlternatives
	})
	if len(added) == 0 {
		return before
	}
	return before.Union(added.Widen())
}

func (in *interp) whileClause(clause *syntax.WhileClause) outcome {
	return in.inLoop(func() *state {
		var done *state
		in.loop.polls = true
		in.loop.parses = strings.Contains(in.text.tree.Source(clause), "shift")
		step := func(head *state) *state {
			test := in.condition(head, false, clause.Cond...)
			if clause.Until {
				test = test.negated()
			}
			done = in.join(done, test.onFailure())
			return in.round(test.onSuccess(), test.fail != nil, clause.Do)
		}
		// A loop that shifts known arguments away is followed exactly.
		head := in.st
		for count := 0; count < maxUnrolled && head != nil; count++ {
			before := in.lookupIn(head, params)
			if before.rest != nil || (len(before.elems) == 0 && count == 0) || !in.loop.parses {
				break
			}
			if head = step(head); head != nil && len(in.lookupIn(head, params).elems) >= len(before.elems) {
				break
			}
		}
		if head = in.settle(head, step); done != nil && head != nil {
			done = done.clone()
			done.shared = in.join(done, head).shared
		}
		if (done == nil || done.unlikely) && head != nil && !in.overSoftBudget() {
			in.noteEndlessJobs(clause.Do)
		}
		return done
	})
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
			return in.settle(in.st, func(head *state) *state {
				in.st = head
				in.arithmetic(counting.Cond)
				if in.st = in.round(in.st, true, clause.Do); in.st != nil {
					in.arithmetic(counting.Post)
				}
				return in.st
			})
		})
	}
	iter, _ := clause.Loop.(*syntax.WordIter)
	items := in.loopItems(iter)
	if in.overSoftBudget() && len(items) > 1 {
		for _, item := range items[1:] {
			items[0].value = items[0].value.Union(item.value)
		}
		items, items[0].open = items[:1], true
	}
	return in.inLoop(func() *state {
		st := in.st
		for _, item := range items {
			if st == nil {
				break
			}
			step := func(head *state) *state {
				in.st = head
				in.set(iter.Name.Value, item.value, in.span(iter))
				return in.round(in.st, item.open || clause.Select, clause.Do)
			}
			if item.open || clause.Select {
				st = in.settle(st, step)
			} else {
				st = step(st)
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
	for levels := countOperand(args); levels > 1 && target.outer != nil; levels-- {
		target = target.outer
	}
	if breaks {
		target.breaks = in.join(target.breaks, in.st)
	} else {
		target.continues = in.join(target.continues, in.st)
	}
	if !in.loop.skips {
		in.loop.skips = true
		in.unsure++ // round undoes this
	}
	return outcome{}
}
