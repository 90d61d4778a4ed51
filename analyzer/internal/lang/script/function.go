package script

import "slices"

// A function is one that the program defines.
type function struct {
	parameters, body []token
	scope            *scope
	called, active   bool
	// returned holds the values of the return statements of the current call.
	returned []*object
}

func isFunction(o *object) bool { return o.kind == callable }

func isCallee(o *object) bool { return o.kind == callable || o.kind == reference }

func (m *machine) closure(parameters, body []token) *object {
	o := m.nothing()
	o.kind = callable
	o.function = &function{parameters: parameters, body: body, scope: m.scope}
	m.functions = append(m.functions, o.function)
	return o
}

func (m *machine) define(tokens []token) {
	var parameters []token
	if at(tokens, 2).opens("(") {
		parameters = tokens[2].inner
	}
	m.declare(tokens[1].text, m.closure(parameters, last(tokens).inner))
}

func (m *machine) rubyBlock(tokens []token) *object {
	if !at(tokens, 0).is("|") {
		return m.closure([]token{{kind: nameToken, text: "_1"}}, tokens)
	}
	return m.closure(cutAt(tokens[1:], "|"))
}

// functionLiteral reads a function without a name, if one starts here.
func (m *machine) functionLiteral(c *cursor) (*object, bool) {
	if c.peek().is("async") && len(c.rest) > 2 {
		c.next()
	}
	var parameters []token
	switch first := c.peek(); {
	case first.is("lambda") && m.is(python):
		parameters, c.rest = cutAt(c.rest[1:], ":")
	case m.is(javascript) && at(c.rest, 1).is("=>"):
		parameters = c.rest[:1]
		if first.opens("(") {
			parameters = first.inner
		}
		c.rest = c.rest[2:]
	case first.is("function sub") && !m.is(python) && !m.is(ruby):
		for len(c.rest) > 0 && !c.peek().isBlock() {
			parameters = c.next().inner
		}
	default:
		return nil, false
	}
	if c.peek().isBlock() && !m.is(python) {
		return m.closure(parameters, c.next().inner), true
	}
	body, _ := cutAt(c.rest, ",")
	c.rest = c.rest[len(body):]
	return m.closure(parameters, body), true
}

func (m *machine) returning(o *object) *object {
	if m.running != nil {
		m.running.returned = append(m.running.returned, o)
	}
	return o
}

func (m *machine) invoke(f *function, in invocation) *object {
	if f.active || f.called && m.isCostly() {
		return m.derive(in.args...)
	}
	outer, running := m.scope, m.running
	m.scope, m.running = &scope{outer: f.scope}, f
	f.called, f.active, f.returned = true, true, nil
	defer func() { m.scope, m.running, f.active = outer, running, false }()
	return m.perhaps(func() *object {
		m.bindParameters(f, in)
		// In Perl and Ruby, the last statement gives a result too.
		if result := m.block(f.body); len(f.returned) == 0 || m.language.bareCalls {
			f.returned = append(f.returned, result)
		}
		return m.oneOf(f.returned)
	})
}

func (m *machine) bindParameters(f *function, in invocation) {
	switch {
	case !m.is(perl):
	case len(in.args) == 1:
		m.declare("$_", in.args[0])
	case in.missing != nil:
		m.declare("$_", in.missing)
	default:
		m.declare("$_", m.listOf(in.args...))
	}
	m.steps += len(f.parameters)
	parameters := splitAt(f.parameters, ",")
	if m.is(ruby) && len(parameters) > 1 && len(in.args) == 1 && in.args[0].kind == list {
		in.args = in.args[0].items
	}
	for i, parameter := range parameters {
		pattern, fallback := cutAt(parameter, "=")
		switch named := in.option(at(pattern, 0).text); {
		case i < len(in.args):
			m.bind(pattern, in.args[i], m.declare)
		case named != nil:
			m.bind(pattern, named, m.declare)
		case fallback != nil:
			m.bind(pattern, m.evaluate(fallback), m.declare)
		case in.missing != nil:
			m.bind(pattern, in.missing, m.declare)
		default:
			m.bind(pattern, m.nothing(), m.declare)
		}
	}
}

// callBack hands a result to the functions among the arguments. It returns what they make of it, or else the result.
func (m *machine) callBack(in invocation, result *object) *object {
	made := result
	for _, arg := range in.args {
		if !isFunction(arg) {
			continue
		}
		given := result
		if parameters := arg.function.parameters; at(parameters, 0).is("e err error") && len(parameters) > 1 {
			given = m.nothing() // Node passes an error first
		}
		made = m.invoke(arg.function, invocation{args: []*object{given}, missing: result})
	}
	return made
}

// eachItem covers forEach and map, whose function may stand before or after the list.
func eachItem(m *machine, in invocation) *object {
	callee := slices.IndexFunc(in.args, isCallee)
	if callee < 0 {
		return transform(m, in)
	}
	over := m.oneOf(slices.DeleteFunc(slices.Clone(in.args), isCallee))
	return m.each(over, func(item *object) *object { return m.apply(in.args[callee], invocation{args: []*object{item}}) })
}

func someItems(m *machine, in invocation) *object {
	m.noteCondition()
	if !slices.ContainsFunc(in.args, isFunction) && in.name == "find" {
		return m.nothing()
	}
	eachItem(m, in)
	if m.is(perl) {
		return m.listOf(flatten(in.args)...)
	}
	return m.argument(in, slices.IndexFunc(append(slices.Clip(in.args), m.nothing()), func(o *object) bool { return !isFunction(o) }), "")
}
