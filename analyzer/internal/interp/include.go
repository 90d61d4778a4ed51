package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// sourceLibrary runs a file that a script includes, and reports whether its text could be had.
func (in *interp) sourceLibrary(args []value.Field) (outcome, bool) {
	if in.config.Include == nil || len(args) == 0 || in.host != "" {
		return outcome{}, false
	}
	places := in.places(args[0], true)
	if len(places) == 0 || in.noteAt(places[0].Key()) != nil {
		return outcome{}, false
	}
	code, found := in.config.Include(in.target(places[0], access{}).Name, in.command.Start)
	if !found {
		return outcome{}, false
	}
	in.spend(len(code) / 64)
	var arguments *variable
	if len(args) > 1 {
		arguments = listOf(args[1:])
	}
	in.includes = append(in.includes, in.command)
	text := value.Field{Word: value.Text(code), Span: in.command}
	return in.inFrame(&frame{}, arguments, func() outcome { return in.evaluate(text, "source") }), true
}

// blameCallers moves the effects of a library's functions to the script's calls of them,
// and drops those that it has by itself, which are reported when the library is linted.
func (in *interp) blameCallers(effects []effect.Effect) []effect.Effect {
	if len(in.includes) == 0 {
		return effects
	}
	isIncluded := func(span effect.Span) bool {
		return slices.ContainsFunc(in.includes, func(include effect.Span) bool { return include.Contains(span) })
	}
	kept := effects[:0]
	for _, e := range effects {
		if isIncluded(e.Command) && !e.Traits.Has(effect.PastLimit) {
			at := slices.IndexFunc(e.Steps, func(step effect.Step) bool { return step.Kind == effect.Called && !isIncluded(step.Span) })
			if at < 0 || (e.Condition != nil && isIncluded(e.Condition.Span) && e.Condition.Kind != effect.Unset) {
				continue
			}
			e.Span, e.Command = e.Steps[at].Span, e.Steps[at].Span
			e.Steps = slices.DeleteFunc(e.Steps, func(step effect.Step) bool { return isIncluded(step.Span) && step.Kind != effect.Emptied })
		}
		kept = append(kept, e)
	}
	return kept
}
