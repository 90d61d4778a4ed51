package interp

import (
	"fmt"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// An effectLog holds each distinct effect once, since loops and calls walk code many times.
type effectLog struct {
	effects []effect.Effect
	// index is built only once the list is too long to search.
	index map[effectKey]int
}

type effectKey struct {
	kind       effect.Kind
	traits     effect.Traits
	target     effect.Target
	span       effect.Span
	condition  effect.Condition
	origin     effect.Origin
	user, host string
	method     string
	setting    string
	resource   effect.Resource
}

func keyOf(e *effect.Effect) effectKey {
	key := effectKey{
		kind: e.Kind, traits: e.Traits, target: e.Target, span: e.Span, origin: e.Payload.Origin, user: e.User, host: e.Host,
		method: e.Method, setting: e.Setting, resource: e.Resource,
	}
	if e.Condition != nil {
		key.condition = *e.Condition
	}
	return key
}

const maxSearchedEffects = 24

// find returns the index of an effect like e, or else the one that e gets when it is added.
func (l *effectLog) find(e *effect.Effect) (index int, found bool) {
	key := keyOf(e)
	if l.index == nil && len(l.effects) < maxSearchedEffects {
		for i := range l.effects {
			if l.effects[i].Span == e.Span && keyOf(&l.effects[i]) == key {
				return i, true
			}
		}
		return len(l.effects), false
	}
	if l.index == nil {
		l.index = make(map[effectKey]int, 4*maxSearchedEffects)
		for i := range l.effects {
			l.index[keyOf(&l.effects[i])] = i
		}
	}
	if index, found = l.index[key]; !found {
		index = len(l.effects)
		l.index[key] = index
	}
	return index, found
}

// emit completes an effect from the context and from the field that names its
// target, records it, and returns its index.
func (in *interp) emit(e effect.Effect, cause value.Field) int {
	in.spend(6)
	if e.Target.Zone == effect.NoZone && e.Kind != effect.Expose {
		in.noteUnseenChange()
		in.dropLandings("")
	}
	if e.Span == (effect.Span{}) {
		e.Span = cause.Span
	}
	e.Command, e.Program, e.User, e.Host = in.command, in.program, in.user, in.host
	in.addRequest(&e)
	in.disturbWorld(&e)
	if e.Kind == effect.DropData {
		e.Unchecked = in.uncheckedDump(e.Resource)
	}
	switch {
	case cause.When != nil:
		e.Certainty, e.Condition = effect.If, &cause.When.Condition
		in.assumeFor(&e, singleFault)
	case in.unsure > 0 || in.st.unlikely || cause.Hedged:
		e.Certainty = effect.May
	}
	if cause.IsLossy() {
		in.assumeFor(&e, valueWidened)
		if in.config.TrustAuthor {
			cause.Word = cause.Via(effect.Widened, "", effect.Span{})
		}
	}
	if in.st.unseenCodeRan {
		in.assumeFor(&e, unseenCodeKeepsState)
	}
	if slices.ContainsFunc(cause.Parts, isConventional) {
		in.assumeFor(&e, usualEnvironment)
	}
	if isTestSecret(&e) {
		in.assumeFor(&e, testDataIsPublic)
	}
	if in.config.TrustAuthor && e.Excuse == "" {
		e.Excuse = in.excuseFor(&e, cause)
	}
	e.Assumptions = in.listed(in.st.assumed, e.Assumptions)
	return in.record(e, cause.Trail, in.context)
}

// record adds an effect with the steps of two trails, unless the log has its like, and returns its index.
func (in *interp) record(e effect.Effect, cause, context *value.Trail) int {
	index, found := in.log.find(&e)
	if found {
		known := &in.log.effects[index]
		known.Certainty = min(known.Certainty, e.Certainty)
		if !slices.Equal(known.Assumptions, e.Assumptions) {
			known.Assumptions = in.listed(0, slices.Concat(known.Assumptions, e.Assumptions))
		}
		if known.Unchecked == nil && e.Unchecked != nil {
			known.Unchecked, known.Excuse = e.Unchecked, e.Excuse
		} else if e.Excuse == "" && (e.Unchecked == nil) == (known.Unchecked == nil) {
			known.Excuse = ""
		}
		for _, call := range e.Calls {
			addCall(known, call)
		}
		return index
	}
	if index >= maxEffects {
		in.stop(fmt.Sprintf("it has more than %d effects", maxEffects))
	}
	e.Steps = context.AppendTo(cause.AppendTo(e.Steps))
	if index == cap(in.log.effects) && index > maxEffects/16 {
		// Growing by steps would leave several times the list's size in garbage.
		in.log.effects = slices.Grow(in.log.effects, maxEffects+1-index)
	}
	in.log.effects = append(in.log.effects, e)
	return index
}

func (in *interp) emitNamed(kind effect.Kind, name value.Field, traits effect.Traits, payload effect.Payload) {
	if in.st.excludes(name.When) {
		return
	}
	if name.When != nil && name.When.Kind != effect.LooksLikeOption {
		name.When, name.Hedged = nil, true // only file effects are judged by their condition
	}
	target := effect.Target{Name: name.String()}
	in.emit(effect.Effect{Kind: kind, Target: target, Traits: traits, Payload: payload}, name)
}

func (in *interp) emitNetwork(kind effect.Kind, host value.Field, payload effect.Payload) {
	var traits effect.Traits
	if command.IsLoopback(host.String()) {
		traits = effect.Loopback
	}
	in.request.peer = host.String()
	in.emitNamed(kind, host, traits, payload)
	in.request = request{}
}

// noteProse marks the effects of the substitutions that stand within a message.
func (in *interp) noteProse(message value.Field, what string) {
	for i := len(in.log.effects) - 1; i >= 0 && in.command.Contains(in.log.effects[i].Span); i-- {
		e := &in.log.effects[i]
		if _, noted := e.Step(effect.InProse); noted {
			continue
		}
		for _, step := range e.Steps {
			// A substitution that is the whole message, with its quotes, was meant to run.
			partial := step.Span.End-step.Span.Start+len(`""`) < message.Span.End-message.Span.Start
			if step.Kind == effect.Substituted && partial && message.Span.Contains(step.Span) {
				e.Steps = append(e.Steps, effect.Step{Kind: effect.InProse, Name: what, Span: message.Span})
				break
			}
		}
	}
}
