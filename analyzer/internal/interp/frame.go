package interp

import (
	"slices"
)

// A frame is one call of a function, or one sourced file.
type frame struct {
	outer *frame
	// callee is nil for a file.
	callee    *function
	arguments *variable
	// forked is set in a subshell, where return ends only that.
	forked  bool
	returns outcome
	saved   []savedVariable
}

type savedVariable struct {
	slot     int
	variable *variable
}

func (f *frame) save(in *interp, name string) {
	slot := in.names.Slot(name)
	in.spend(len(f.saved) / 16)
	if !slices.ContainsFunc(f.saved, func(s savedVariable) bool { return s.slot == slot }) {
		f.saved = append(f.saved, savedVariable{slot, in.st.vars.Get(slot)})
	}
}

func (f *frame) restore(st *state) *state {
	st = st.clone()
	for _, saved := range f.saved {
		st.vars = st.vars.With(saved.slot, saved.variable)
	}
	return st
}

// inFrame runs walk in a new frame, with its own positional parameters unless arguments is nil.
func (in *interp) inFrame(f *frame, arguments *variable, walk func() outcome) outcome {
	f.outer = in.frame
	outerLoop := in.loop
	in.frame, in.loop = f, nil
	if arguments != nil {
		f.save(in, params)
		own := *arguments
		in.bind(params, &own)
	}
	result := walk()
	in.frame, in.loop = f.outer, outerLoop
	in.spend(len(f.saved))
	return in.joinOutcomes(f.returns, result).each(f.restore)
}

// function returns the nearest frame that can hold local variables.
func (f *frame) function() *frame {
	for f != nil && f.callee == nil && !f.forked {
		f = f.outer
	}
	return f
}
