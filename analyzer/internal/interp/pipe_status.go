package interp

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A hiddenStatus is a pipeline that ends in a program such as tee or gzip, whose status says nothing of the work before it.
type hiddenStatus struct {
	// worker is the last stage that does more than pass its input on, and write the effect that stores the result.
	worker effect.Step
	write  int
}

// workerOf returns the stage that has just been walked if its failure is worth a test, and else the one before.
func (in *interp) workerOf(stage *syntax.Stmt, result outcome, programs int, earlier effect.Step) effect.Step {
	if result.fail == nil || result.isPredicate || in.programs == programs || in.lastTraits.Has(effect.PassesOn|effect.Concatenates) {
		return earlier
	}
	if span := in.span(stage); !span.Contains(in.lastFallible.Span) {
		return effect.Step{Name: "the command before the pipe", Span: span}
	}
	return in.lastFallible
}

// noteHiddenStatus is told of a pipeline that has ended, and of the latest write before it.
func (in *interp) noteHiddenStatus(worker effect.Step, writeBefore int) {
	hides := in.lastTraits.Has(effect.PassesOn) && !isUnpacker(in.lastFallible.Name)
	if in.keepsHistory() && worker.Name != "" && hides && in.lastWrite != writeBefore && in.st.opts&pipefail == 0 {
		in.endedPipe = &hiddenStatus{worker, in.lastWrite - 1}
	}
}

// noteStatusTested is told that the status of the latest statement decides what happens next.
func (in *interp) noteStatusTested(test effect.Span) { in.markTested(in.statusPipe, test) }

// noteDeleteAfter is told of what has run after &&, since an index of the effects. That mostly just orders
// steps. But before older files beside the new one are deleted, it is there to make sure of the new one.
func (in *interp) noteDeleteAfter(hidden *hiddenStatus, since int, step effect.Span) {
	if hidden == nil || hidden.write >= since || since > len(in.log.effects) {
		return
	}
	folder := path.Dir(in.log.effects[hidden.write].Target.Path)
	isBeside := func(e effect.Effect) bool {
		return e.Kind == effect.Delete && e.Target.Many && effect.Within(e.Target.Path, folder)
	}
	if folder != "." && slices.ContainsFunc(in.log.effects[since:], isBeside) {
		in.markTested(hidden, step)
	}
}

func (in *interp) markTested(hidden *hiddenStatus, test effect.Span) {
	if hidden == nil || hidden.write >= len(in.log.effects) {
		return
	}
	in.markEffect(hidden.write, effect.StatusTested, test)
	if e := &in.log.effects[hidden.write]; e.Unchecked == nil {
		e.Unchecked = &effect.Condition{Kind: effect.Fails, Subject: hidden.worker.Name, Span: hidden.worker.Span, HiddenBy: "|"}
		e.Excuse = in.excuseFor(e, value.Field{})
	}
}

// isUnpacker tells gunzip and its like from the packers. They do fail on input that is cut short.
func isUnpacker(program string) bool { return strings.Contains(program, "un") }
