package interp

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A shell collects the paths on which one shell process ends.
type shell struct {
	// parent is the state that the shell was forked from; nil for the outermost.
	parent *state
	// exits are the parent's states once the shell has ended.
	exits outcome
	// trapped covers the ends at which a trap is set.
	trapped, lastTrapped *state
}

// exit ends the current shell on the given paths.
func (in *interp) exit(end outcome) {
	sh := in.shell
	for _, st := range [...]*state{end.ok, end.fail} {
		if st != nil && len(st.traps) > 0 && !st.sameShell(sh.lastTrapped) {
			sh.trapped, sh.lastTrapped = in.join(sh.trapped, sh.news(st, in.config.TrustAuthor).withBranches(nil)), st
		}
	}
	if sh.parent != nil {
		sh.exits = in.joinOutcomes(sh.exits, end.each(sh.parent.afterChild))
	}
}

// news returns st without the variables that trapped already covers. Under
// set -e every command is an end, and joining them all anew would be quadratic.
// The result mixes several ends, so the facts about st's branches do not hold for it.
func (sh *shell) news(st *state, mayGiveWay bool) *state {
	if sh.trapped == nil || sh.trapped.unlikely || (sh.lastTrapped.unlikely && (sh.lastTrapped.aborted || mayGiveWay)) {
		return st
	}
	news := st.clone()
	news.vars = sh.trapped.vars.WithChanges(sh.lastTrapped.vars, st.vars)
	news.world = sh.trapped.world.JoinSince(sh.lastTrapped.world, st.world)
	return news
}

func (s *state) sameShell(other *state) bool {
	return other != nil && s.vars == other.vars && s.history == other.history && slices.Equal(s.pending, other.pending) &&
		s.unlikely == other.unlikely && s.cwd.Equal(other.cwd) && slices.Equal(s.traps, other.traps)
}

// afterChild returns the state after a child process that ended in another.
func (s *state) afterChild(child *state) *state {
	if s.world == child.world && s.ruledOut == child.ruledOut && s.unlikely == child.unlikely && s.aborted == child.aborted &&
		s.assumed == child.assumed && s.history == child.history &&
		slices.Equal(s.pending, child.pending) && isSameValue(s.out, child.out) {
		return s
	}
	s = s.clone()
	s.shared = child.shared
	return s
}

func (in *interp) endShell(end outcome) {
	in.exit(end)
	if trapped := in.shell.trapped; trapped != nil {
		in.runTraps(trapped)
	}
}

// subshell runs walk in a forked shell.
func (in *interp) subshell(walk func() outcome) outcome {
	outer, exits := in.scope, in.exitsWritten
	in.shell, in.loop = &shell{parent: in.st}, nil
	if in.frame != nil {
		in.frame = &frame{outer: in.frame, forked: true}
	}
	if len(in.st.traps) > 0 {
		in.edit().traps = nil
	}
	in.endShell(walk())
	result, parent := in.shell.exits, in.shell.parent
	in.scope, in.st, in.exitsWritten = outer, parent, exits
	if result.ok == nil && result.fail == nil {
		// The child never ends by itself, but it can be stopped.
		return in.mayFail()
	}
	return result
}

// capture runs walk in a forked shell and collects what it prints, apart for
// success and failure. A side that is not reached has no output.
func (in *interp) capture(walk func() outcome) (result outcome, onSuccess, onFailure value.Value) {
	before := in.st.out
	in.edit().out = emptyValue
	result = in.subshell(func() outcome {
		in.streams.stdout = sink{kind: captured}
		return walk()
	})
	if result.ok != nil {
		onSuccess = result.ok.refine(result.ok.out)
	}
	if result.fail != nil {
		onFailure = result.fail.refine(result.fail.out)
	}
	return result.each(func(st *state) *state {
		st = st.clone()
		st.out = before
		return st
	}), onSuccess, onFailure
}

func (in *interp) background(node syntax.Node, walk func() outcome) outcome {
	in.emit(effect.Effect{Kind: effect.Background, Target: effect.Target{Name: in.spelling(node)}, Span: in.span(node)}, value.Field{})
	before := in.st.world
	in.st = in.merge(in.subshell(func() outcome {
		in.forks++
		return walk()
	}))
	in.overlap(before)
	if len(in.st.pending) > 0 {
		in.assume(jobFailureHandled)
		in.edit().pending = nil
	}
	return in.succeeds()
}

func (in *interp) pipeline(stages []link) outcome {
	watch := in.watchFiles()
	var input value.Value
	var earlier []*value.Fault
	var worker effect.Step
	canFail, writeBefore := false, in.lastWrite
	stage := func(stmt *syntax.Stmt) func() outcome {
		return func() outcome {
			in.forks++
			if input != nil {
				in.streams.stdin, in.streams.stdinSocket = input, nil
			}
			return in.stmt(stmt)
		}
	}
	for _, next := range stages[:len(stages)-1] {
		programs := in.programs
		result, onSuccess, onFailure := in.capture(stage(next.stmt))
		worker = in.workerOf(next.stmt, result, programs, worker)
		earlier = append(earlier, result.newFailures()...)
		canFail = canFail || result.fail != nil
		onSuccess, onFailure = onSuccess.Unguarded(), onFailure.Unguarded()
		input, in.st = onSuccess, result.ok
		if result.ok == nil {
			input, in.st = onFailure, result.fail
		} else if slices.ContainsFunc(onFailure, func(w value.Word) bool { return !w.Empty() }) {
			input = input.Union(onFailure)
		}
	}
	last := stages[len(stages)-1].stmt
	var result outcome
	if in.dialect == parse.Zsh || in.st.opts&lastpipe != 0 {
		outer := in.scope
		result = stage(last)()
		in.scope = outer
	} else {
		result = in.subshell(stage(last))
	}
	in.noteStillRead(watch, in.depth+1)
	in.noteHiddenStatus(worker, writeBefore)
	return in.pipeStatus(result, earlier, canFail)
}

// pipeStatus adds the failures of a pipeline's earlier stages to the outcome of its last.
func (in *interp) pipeStatus(result outcome, earlier []*value.Fault, canFail bool) outcome {
	end := in.merge(result)
	if end == nil {
		return result
	}
	if end.opts&pipefail != 0 {
		if canFail {
			result.fail = in.join(result.fail, end.failing(earlier...))
			result.certain = false
		}
		return result
	}
	var hidden []*value.Fault
	for _, fault := range earlier {
		if fault.Kind == effect.CopyFails {
			masked := *fault
			masked.HiddenBy = "|"
			hidden = append(hidden, &masked)
		}
	}
	return result.each(func(st *state) *state { return st.failing(hidden...) })
}
