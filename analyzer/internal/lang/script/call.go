package script

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// An invocation is the arguments of one call.
type invocation struct {
	// name is the function's own, without its module.
	name string
	args []*object
	// named is the record of keyword arguments, or nil.
	named *object
	// missing stands in for a parameter that gets no argument, if it is not nil.
	missing *object
}

// option returns a keyword argument, or the field of an options argument, by one of its names. It is nil if there is none.
func (in invocation) option(names string) *object {
	for name := range strings.FieldsSeq(names) {
		for _, holder := range append(slices.Clip(in.args), in.named) {
			if holder != nil && holder.field(name) != nil {
				return holder.field(name)
			}
		}
	}
	return nil
}

// all includes the keyword arguments.
func (in invocation) all() []*object {
	if in.named == nil {
		return in.args
	}
	return append(slices.Clip(in.args), in.named)
}

func (in invocation) from(index int) invocation {
	in.args = in.args[min(index, len(in.args)):]
	return in
}

// argument returns an argument by its position, or else by one of its keywords.
func (m *machine) argument(in invocation, index int, keywords string) *object {
	if index < len(in.args) && in.args[index].kind != record {
		return in.args[index]
	}
	if named := in.option(keywords); named != nil {
		return named
	}
	if index < len(in.args) {
		return in.args[index]
	}
	return m.nothing()
}

func (m *machine) arguments(tokens []token) invocation {
	m.steps += len(tokens) / 4
	if clause := indexOf(tokens, "for"); clause > 0 && m.is(python) {
		return invocation{args: m.comprehension(tokens[:clause], tokens[clause+1:]).items}
	}
	return m.argumentsAt(&cursor{rest: tokens}, "")
}

func (m *machine) comprehension(element, clauses []token) *object {
	if !m.enter() {
		return m.nothing()
	}
	defer m.leave()
	m.steps += len(clauses) / 4
	clause, inner := cutAt(clauses, "for")
	heading, test := cutAt(clause, "if")
	return m.listOf(flatten(m.loop(heading, func() *object {
		if test != nil {
			m.condition(test, false)
		}
		if inner != nil {
			return m.comprehension(element, inner)
		}
		return m.listOf(m.evaluate(element))
	}).items)...)
}

// argumentsAt reads expressions up to the end, or to one of the stops.
func (m *machine) argumentsAt(c *cursor, stops string) invocation {
	var in invocation
	defer func(outer bool) { c.inBareCall = outer }(c.inBareCall)
	c.inBareCall = stops != ""
	for len(c.rest) > 0 && !m.stopped && !c.peek().is(stops) && (stops == "" || !c.peek().opens(blockMark)) {
		if c.take(", ; :") {
			continue
		}
		key, isKeyed := m.keyAt(c)
		spreads := c.take("* ...")
		o := m.expression(c)
		m.weigh(o)
		switch {
		case isKeyed:
			if in.named == nil {
				in.named = m.record(nil)
			}
			m.add(in.named, key, o)
		case spreads && o.kind == list && len(in.args) < maxItems:
			in.args = append(in.args, o.items...)
		case len(in.args) >= maxItems:
			in.args[len(in.args)-1] = m.either(in.args[len(in.args)-1], o)
		default:
			in.args = append(in.args, o)
		}
	}
	return in
}

// keyAt reads the start of `key: value` or `key => value`. Python's `key=value` has been respelled so.
func (m *machine) keyAt(c *cursor) (string, bool) {
	key, separator := c.peek(), at(c.rest, 1)
	isKey := separator.is(":") && !key.is("lambda") || separator.is("=>") && !m.is(javascript)
	if !isKey || key.kind != nameToken && key.kind != stringToken {
		return "", false
	}
	c.rest = c.rest[2:]
	return key.text + spell(key.inner), true
}

func (m *machine) callArguments(c *cursor) invocation {
	var in invocation
	switch next := c.peek(); {
	case next.opens("(") && m.is(python):
		tokens := slices.Clone(c.next().inner)
		for i := range tokens {
			if tokens[i].is("=") {
				tokens[i].text = ":"
			}
		}
		in = m.arguments(tokens)
	case next.opens("("):
		in = m.arguments(c.next().inner)
	case m.is(javascript):
		in.args = []*object{m.interpolate(c.next())}
	case next.opens("{") && m.is(perl):
		block := m.closure(nil, c.next().inner)
		in = m.argumentsAt(c, connectives+" ;")
		in.args = append(in.args, block)
	case !next.isBlock():
		in = m.argumentsAt(c, connectives+" ; :")
	}
	if m.is(ruby) && c.peek().isBlock() {
		in.args = append(in.args, m.rubyBlock(c.next().inner))
	}
	return in
}

// takesArguments reports whether arguments follow without parentheses, or a template follows its tag.
func (m *machine) takesArguments(c *cursor, o *object) bool {
	if m.is(javascript) {
		return (o.kind == reference || o.kind == callable || o.via != nil) && c.peek().kind == stringToken && !c.peek().spaced
	}
	if o.kind != reference && o.kind != callable {
		return false
	}
	return m.startsArgument(c)
}

func (m *machine) startsArgument(c *cursor) bool {
	switch next := c.peek(); {
	case m.is(python) || m.is(javascript) || next.kind == noToken:
		return false
	case next.kind == symbolToken:
		return next.is(`- * \`) && next.spaced && !at(c.rest, 1).spaced
	default:
		return !next.is(connectives) && (next.spaced || !next.opens("["))
	}
}

// calledBare calls a library function that Perl or Ruby names without any argument.
func (m *machine) calledBare(c *cursor, o *object) *object {
	if !m.language.bareCalls || o.kind != reference || c.peek().opens("(") || m.startsArgument(c) {
		return o
	}
	if name := o.name[strings.LastIndexByte(o.name, '.')+1:]; m.find(o.name) != nil || (name != o.name && actsBare(name)) {
		return m.apply(o, invocation{})
	}
	return o
}

func (m *machine) apply(callee *object, in invocation) *object {
	if isCallee(callee) && callee.choices != nil {
		return m.eachChoice(callee, func(choice *object) *object { return m.apply(choice, in) })
	}
	if callee.kind == callable {
		return m.invoke(callee.function, in)
	}
	if m.is(ruby) && in.option("noop") != nil && in.option("noop").name == "true" {
		return m.nothing() // the dry run of FileUtils
	}
	if known := m.find(callee.name); known != nil && callee.kind == reference {
		in.name = callee.name[strings.LastIndexByte(callee.name, '.')+1:]
		return known.does(m, in)
	}
	call := m.calling(callee.chain(), in)
	if call != nil && buildsStatement(call) {
		return in.args[0]
	}
	// A library that is given a secret uses it, and hardly hands it back.
	return m.callBack(in, m.unknown(withoutSecret(payloadOf(in.all()...))).reachedBy(call))
}

func (m *machine) method(o *object, name string, in invocation) *object {
	if o.via == nil {
		m.noteUnchainedCall(o, name, in)
		return m.ownMethod(o, name, in)
	}
	call := m.calling(o.via.then(name), in)
	if buildsStatement(call) {
		return in.args[0]
	}
	// A function among the arguments is handed the object as this call leaves it.
	defer func(via *link) { o.via = via }(o.via)
	o.via = call
	return m.ownMethod(o, name, in).reachedBy(call)
}

// ownMethod calls a method by what is known of its object's class.
func (m *machine) ownMethod(o *object, name string, in invocation) *object {
	m.weigh(o)
	if field := o.field(name); field != nil && (field.kind == callable || field.kind == reference) {
		return m.apply(field, in)
	}
	if o.kind == callable {
		return m.apply(o, in)
	}
	for _, class := range [...]string{o.name, anyClass} {
		if known := m.find(class + "." + name); known != nil {
			in.name, in.args = name, slices.Concat([]*object{o}, in.args)
			return known.does(m, in)
		}
	}
	if o.place != nil && wordlist.Has("on once setHeader setTimeout", name) {
		m.callBack(in, o)
		return o
	}
	if name == "then" && first(m, in).kind == reference {
		return m.apply(in.args[0], invocation{args: []*object{o}})
	}
	if slices.ContainsFunc(in.args, isFunction) {
		return m.callBack(in, o)
	}
	return m.unknown(o.text.Payload().Merge(withoutSecret(payloadOf(in.all()...))))
}
