package interp

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// assignments runs a command that only assigns. Its status is that of its last substitution.
func (in *interp) assignments(assigns []*syntax.Assign) outcome {
	in.substituted = nil
	for _, assign := range assigns {
		in.assign(assign, 0)
	}
	last := in.substituted
	if last == nil {
		return in.surelySucceeds()
	}
	if !last.canFail {
		return in.succeeds()
	}
	result := in.mayFail()
	if last.fault != nil {
		result = outcome{ok: in.st.ruleOut(last.fault), fail: in.st.failing(last.fault)}
	}
	if !last.canSucceed {
		result.ok = nil
	}
	return result
}

// assignForCommand makes the assignments before a command, and returns what undoes them.
func (in *interp) assignForCommand(assigns []*syntax.Assign) func(outcome) outcome {
	if len(assigns) == 0 {
		return func(result outcome) outcome { return result }
	}
	temporary := &frame{}
	for _, assign := range assigns {
		if assign.Name != nil {
			temporary.save(in, assign.Name.Value)
			in.assign(assign, exported)
		}
	}
	return func(result outcome) outcome { return result.each(temporary.restore) }
}

func (in *interp) assign(assign *syntax.Assign, attrs attributes) {
	if assign.Name == nil {
		return
	}
	name, span := assign.Name.Value, in.span(assign)
	switch {
	case assign.Array != nil:
		in.assignArray(assign)
	case assign.Index != nil:
		v := in.scalar(assign.Value)
		name, list := in.resolve(name)
		appends := assign.Append
		if list.attrs&integer != 0 {
			v, appends = in.integerValue(v, span), false
		}
		in.bind(name, in.withElement(list, assign.Index, stored(v, name, span), appends))
	default:
		v := in.scalar(assign.Value)
		in.noteTracedValue(v)
		in.setAppending(name, v, span, assign.Append)
	}
	in.addAttributes(name, attrs)
}

// setAppending is = or += for a scalar.
func (in *interp) setAppending(name string, v value.Value, span effect.Span, appends bool) {
	if in.lookup(name).attrs&integer != 0 {
		v = in.integerValue(v, span)
	} else if appends {
		v = in.get(name).Append(v)
		in.spendOn(v)
	}
	in.set(name, v, span)
}

// expandOnly runs the substitutions of an assignment that is not made.
func (in *interp) expandOnly(assign *syntax.Assign) {
	if assign.Index != nil {
		in.key(assign.Index)
	}
	in.scalar(assign.Value)
	for i := 0; assign.Array != nil && i < len(assign.Array.Elems); i++ {
		in.scalar(assign.Array.Elems[i].Value)
	}
}

func (in *interp) addAttributes(name string, attrs attributes) {
	if v := in.lookupIn(in.st, name); v.attrs&attrs != attrs {
		changed := *v
		changed.attrs |= attrs
		in.bind(name, &changed)
	}
}

func (in *interp) assignArray(assign *syntax.Assign) {
	name, old := in.resolve(assign.Name.Value)
	list := &variable{attrs: old.attrs&lasting | array}
	if assign.Append && old != in.inherit(name) {
		in.spend(len(old.elems) / 4)
		list.elems = slices.Clip(old.elems)
		list.keys = slices.Clip(old.keys)
		list.rest, list.whole, list.isOpen = old.rest, old.whole, old.isOpen
	}
	for _, elem := range assign.Array.Elems {
		if elem.Index != nil {
			list = in.withElement(list, elem.Index, stored(in.scalar(elem.Value), name, in.span(elem)), false)
			continue
		}
		for c := range in.wordLines(elem.Value) {
			in.appendLines(list, c)
		}
	}
	in.bind(name, list)
}

// appendLines adds the fields of one word to an array that is being built.
func (in *interp) appendLines(list *variable, lines []commandLine) {
	in.spend(4 * len(lines[0].fields))
	added := in.joinLists(lines, 0)
	var whole value.Value
	if (list.whole != nil || added.whole != nil || list.rest != nil) && list.isSpellable() && added.isSpellable() {
		whole = in.spelled(in.st, list).Then(value.Value{elementEdge}).Then(in.spelled(in.st, added))
		in.spendOn(whole)
	}
	list.whole, list.isOpen = whole, false
	splits := slices.ContainsFunc(lines[0].fields, func(f value.Field) bool { return hasSplittableHole(f.Word) })
	if splits || list.rest != nil || list.attrs&associative != 0 {
		if len(added.elems) > 0 || added.rest != nil {
			list.rest = list.rest.Union(added.all())
		}
		return
	}
	list.elems = append(list.elems, added.elems...)
	list.rest = added.rest
}

func (in *interp) withElement(old *variable, index syntax.ArithmExpr, v value.Value, appends bool) *variable {
	in.spend(len(old.elems) / 4)
	list := &variable{elems: slices.Clone(old.elems), keys: slices.Clip(old.keys), rest: old.rest, attrs: old.attrs | array}
	if old.attrs&array == 0 && len(old.elems) == 1 && old.first().Payload().Origin != 0 {
		list.elems = nil
	}
	var at int
	var known bool
	if list.attrs&associative != 0 {
		var key string
		key, known = in.key(index)
		if at = slices.Index(list.keys, key); known && at < 0 && len(list.keys) == len(list.elems) {
			at = len(list.elems)
			list.keys = append(list.keys, key)
		}
	} else {
		if at, known = in.arithmetic(index).known(); at < 0 {
			at, known = at+len(list.elems), known && list.rest == nil
		}
	}
	isThere := known && at >= 0 && at < len(list.elems)
	if appends && isThere {
		v = list.elems[at].Append(v)
	} else if appends && (!known || list.rest != nil) {
		v = v.Union(list.all().Append(v))
	}
	if appends {
		in.spendOn(v)
	}
	switch {
	case isThere:
		list.elems[at] = v
	case known && at == len(list.elems):
		list.elems = append(list.elems, v)
	case known || list.attrs&associative != 0:
		if list.attrs&associative == 0 {
			in.assume(arrayHasNoGaps)
		}
		list.rest = list.rest.Union(v.Unguarded())
	default:
		list.elems, list.rest = nil, list.all().Union(v.Unguarded())
	}
	return list
}
