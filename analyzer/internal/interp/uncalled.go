package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// runUncalled walks the functions that the script never calls, as a library's user would.
func (in *interp) runUncalled(st *state) {
	in.st = st.clone()
	st = in.st
	st.traps, st.pending, st.unlikely, st.aborted, st.unseenCodeRan, st.branches = nil, nil, false, false, true, nil
	st.cwd, st.history, st.handlerDepth = value.Of(in.config.Cwd), nil, 0
	in.allowForOtherFunctions()
	st = in.st
	// Later functions tend to call earlier ones, and with real arguments.
	for _, f := range slices.Backward(in.functions) {
		if !f.called && in.libraryBody(f) == nil {
			in.enterFunction(st, f)
		}
	}
	in.matchMounts()
	for _, f := range in.functions {
		if f.pastesArguments && in.libraryBody(f) == nil {
			in.walkForInjection(st, f)
		}
	}
}

// allowForOtherFunctions takes the library's user to have called whatever sets the variables up.
func (in *interp) allowForOtherFunctions() {
	script := in.config.Script
	if in.walksUncalled = true; script == nil {
		return
	}
	for _, name := range in.names.List {
		if script.SetsInFunction(name) {
			in.mayAssign(name)
		}
	}
	for name, v := range in.inherited {
		if sole := v.first()[0].Sole(); sole != nil && sole.Unknown.Stands == nil && script.SetsInFunction(name) {
			delete(in.inherited, name)
		}
	}
}

func (in *interp) enterFunction(st *state, f *function) {
	body := f.outline()
	in.entries++
	in.st, in.text, in.unsure = st, f.text, 1
	in.command = in.span(f.body)
	isCalled := body != nil && body.IsCalled()
	if in.hasCallers = (isCalled || (body != nil && body.File.IsProgram())) && !f.pastesArguments; isCalled {
		in.st = st.ruleOut(in.argumentsMissing) // its callers pass them
	}
	f.called, f.summaries, f.spent = true, nil, 0
	in.mounts.atEntry = in.mounts.unmounts
	in.noteMountsLeft(in.subshell(func() outcome { return in.walkFunction(f, f.name, unknownArguments(effect.FromCaller)) }).ok)
}

// walkForInjection finds out whether a function makes code of its arguments. On the long way from a download to
// such a function, summaries and joins often lose where a text came from. All else that it does is known from its calls.
func (in *interp) walkForInjection(st *state, f *function) {
	known := in.log
	in.log, in.writes = effectLog{}, outsideWrites{}
	defer func() {
		found := in.log.effects
		in.log = known
		for _, e := range found {
			calls := 0
			for _, step := range e.Steps {
				calls += bit(step.Kind == effect.Called)
			}
			if e.Kind == effect.Run && e.Payload.Origin.Has(effect.FromCaller) && calls == 1 {
				in.record(e, nil, nil)
			}
		}
	}()
	in.enterFunction(st, f)
}
