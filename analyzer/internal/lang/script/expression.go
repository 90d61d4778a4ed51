package script

import (
	"slices"
	"strings"
)

const (
	declarations = "const let var my our local"
	// connectives are the words that cannot start an operand.
	connectives = "if unless while until for foreach else and or in is of as eq ne lt gt cmp x rescue instanceof"
	assignments = "= := += ||= ??="
)

// A cursor is what is left of an expression's tokens.
type cursor struct {
	rest []token
	// inBareCall is set within arguments that have no parentheses, which "or" and "and" end.
	inBareCall bool
}

func (c *cursor) peek() token { return at(c.rest, 0) }

func (c *cursor) next() token {
	next := c.peek()
	c.rest = c.rest[min(1, len(c.rest)):]
	return next
}

func (c *cursor) take(texts string) bool {
	found := c.peek().is(texts)
	if found {
		c.next()
	}
	return found
}

// evaluate returns the value of an expression, or the list of several.
func (m *machine) evaluate(tokens []token) *object {
	in := m.arguments(tokens)
	switch {
	case in.named != nil && len(in.args) == 0:
		return in.named
	case len(in.args) == 1:
		return in.args[0]
	case m.is(perl):
		return m.listOf(flatten(in.args)...)
	default:
		return m.listOf(in.args...)
	}
}

func (m *machine) expression(c *cursor) *object {
	if !m.enter() {
		c.rest = nil
		return m.nothing()
	}
	defer m.leave()
	if c.take("return") {
		return m.returning(m.expression(c))
	}
	set := m.assign
	if c.take(declarations) {
		set = m.declare
		if equals := indexOf(c.rest[:min(len(c.rest), maxItems)], "="); m.is(javascript) && at(c.rest, 1).is(":") && equals > 0 {
			target := c.rest[:1]
			c.rest = c.rest[equals+1:] // past a TypeScript type
			m.bind(target, m.expression(c), set)
			return m.nothing()
		}
		if target := c.peek(); target.kind == nameToken && !at(c.rest, 1).is("=") {
			m.declare(target.text, m.nothing())
		}
	}
	start := c.rest
	if kind := c.peek().kind; (kind == nameToken || kind == groupToken) && at(c.rest, 1).is("= :=") {
		c.rest = c.rest[2:]
		assigned := m.expression(c)
		m.bind(start[:1], assigned, set)
		return assigned
	}
	left := m.binary(c, 1)
	switch operator, target := c.peek(), start[:len(start)-len(c.rest)]; {
	case c.take(assignments):
		return m.update(target, left, operator.text, m.expression(c))
	case c.take("?"), m.is(python) && c.take("if"):
		return m.choice(c, left, operator)
	default:
		return left
	}
}

// update is an assignment to a part of a variable, or one that builds on its old value.
func (m *machine) update(target []token, old *object, operator string, assigned *object) *object {
	if operator == "+=" {
		assigned = m.operate(old, "+", assigned)
	}
	switch variable := m.scope.find(at(target, 0).text); {
	case len(target) == 1:
		m.assign(target[0].text, assigned)
	case variable != nil && variable.value.kind != reference:
		key := last(target).text
		if last(target).kind == groupToken {
			key = spell(at(last(target).inner, 0).inner)
		}
		m.add(variable.value, key, assigned)
	}
	return assigned
}

// choice reads the rest of `test ? a : b` or of `a if test else b`.
func (m *machine) choice(c *cursor, left *object, operator token) *object {
	m.noteCondition()
	return m.perhaps(func() *object {
		if middle := m.expression(c); operator.is("?") {
			left = middle
		}
		if c.take(": else") {
			return m.either(left, m.expression(c))
		}
		return left
	})
}

const (
	logical = iota + 1
	comparing
	adding
	multiplying
)

func precedence(t token) int {
	switch {
	case t.is(", ;"):
		return 0
	case t.is("|| && ?? or and rescue"):
		return logical
	case t.is("== != === !== < > <= >= <=> =~ !~ in not is eq ne lt gt cmp instanceof"):
		return comparing
	case t.is("+ - << >> | & ^ .."):
		return adding
	case t.is("* / % // ** x"):
		return multiplying
	default:
		return 0
	}
}

func (m *machine) binary(c *cursor, least int) *object {
	if c.peek().is("return") { // as in `$done and return 1`
		return m.expression(c)
	}
	left := m.operand(c)
	for level := precedence(c.peek()); level >= least && !m.stopped; level = precedence(c.peek()) {
		if c.inBareCall && c.peek().is("or and rescue") {
			break
		}
		operator := c.next()
		c.take("in")
		if level != logical {
			left = m.operate(left, operator.text, m.binary(c, level+1))
			continue
		}
		m.noteCondition()
		right := m.perhaps(func() *object { return m.binary(c, level+1) })
		if operator.is("&& and") {
			left = right
		} else {
			left = m.either(left, right)
		}
	}
	return left
}

func (m *machine) operate(left *object, operator string, right *object) *object {
	switch {
	case operator == "|" && left.kind == number && right.kind == number:
		return m.unionOfFlags(left, right)
	case operator == "+" && left.kind == list && left.choices != nil:
		return m.eachChoice(left, func(choice *object) *object { return m.operate(choice, operator, right) })
	case operator == "+" && left.kind == list && right.kind == list && right.choices != nil:
		return m.eachChoice(right, func(choice *object) *object { return m.operate(left, operator, choice) })
	case precedence(token{kind: symbolToken, text: operator}) == comparing, left.kind == number && right.kind == number:
		return m.nothing()
	case operator == "+" && left.kind == list:
		return m.listOf(slices.Concat(left.items, flatten([]*object{right}))...)
	case operator == "/" && (left.name == pathClass || right.name == pathClass), operator == "+" && left.name == pathClass:
		return makePath(m, invocation{args: []*object{left, right}})
	case operator == "+":
		return m.concat(left, right)
	case operator == "%":
		return formatPercent(m, invocation{args: []*object{left, right}})
	case operator == "<<":
		return m.method(left, "push", invocation{args: []*object{right}})
	default:
		return m.derive(left, right)
	}
}

// operand reads a primary expression, and the members, calls and subscripts after it.
func (m *machine) operand(c *cursor) *object {
	if !m.enter() {
		c.rest = nil
		return m.nothing()
	}
	defer m.leave()
	o := m.primary(c)
	for !m.stopped {
		m.steps++
		switch next := c.peek(); {
		case next.is("."):
			c.next()
			if c.peek().kind == nameToken {
				o = m.selection(c, o, c.next().text)
			}
		case next.opens("[") && (!next.spaced || !m.is(ruby)), next.opens("{") && m.is(perl) && !next.spaced:
			o = m.subscript(o, c.next())
		case next.opens("(") || m.takesArguments(c, o):
			o = m.apply(o, m.callArguments(c))
		default:
			return o
		}
	}
	return o
}

func (m *machine) primary(c *cursor) *object {
	if f, ok := m.functionLiteral(c); ok {
		return f
	}
	if c.peek().is(", ; :") {
		return m.nothing()
	}
	switch t := c.next(); t.kind {
	case nameToken:
		return m.named(c, t)
	case numberToken:
		return &object{kind: number, text: textOf(t.text).text}
	case stringToken:
		text := m.interpolate(t)
		for m.is(python) && c.peek().kind == stringToken {
			text = m.concat(text, m.interpolate(c.next()))
		}
		return text
	case commandToken:
		return capture(m, invocation{args: []*object{m.interpolate(t)}})
	case patternToken:
		m.perhaps(func() *object { return m.block(t.inner) })
		m.noteCondition()
	case groupToken:
		return m.group(t)
	case symbolToken:
		return m.prefixed(t, m.operand(c))
	default:
	}
	return m.nothing()
}

func (m *machine) prefixed(operator token, o *object) *object {
	switch {
	case operator.is("-") && o.kind == number:
		return &object{kind: number, text: m.concat(textOf("-"), o).text}
	case operator.is("! not typeof defined -"):
		return m.nothing()
	default:
		return o
	}
}

func (m *machine) named(c *cursor, t token) *object {
	switch {
	case t.is("await new not typeof defined void yield"):
		return m.prefixed(t, m.operand(c))
	case strings.Contains(t.text, markerLead):
		return wordOf(m.decode(t.text))
	}
	if variable := m.scope.find(t.text); variable != nil {
		return variable.value
	}
	o := m.global(t.text)
	// Perl makes a variable or a file handle at its first use.
	isHandle := m.is(perl) && t.text == strings.ToUpper(t.text) && !c.peek().is(".")
	if o.kind == reference && (isHandle || m.language.sigils && t.text[0] == '$') {
		o = m.nothing()
		m.declare(t.text, o)
	}
	if c.peek().is(".") {
		return o
	}
	return m.calledBare(c, o)
}

func (m *machine) interpolate(t token) *object {
	pieces := make([]*object, len(t.inner))
	for i, piece := range t.inner {
		if piece.kind == textToken {
			pieces[i] = wordOf(m.decode(piece.text))
		} else if pieces[i] = m.expression(&cursor{rest: piece.inner}); pieces[i].kind == list && m.is(perl) {
			pieces[i] = m.joined(pieces[i].items, textOf(" "))
		}
	}
	if len(pieces) == 1 {
		return &object{text: pieces[0].text}
	}
	return m.concat(pieces...)
}

func (m *machine) group(t token) *object {
	switch {
	case t.opens("("):
		return m.evaluate(t.inner)
	case t.opens("["):
		return m.listOf(m.arguments(t.inner).args...)
	case t.opens("{") && m.isRecord(t.inner):
		return m.record(t.inner)
	default:
		if at(t.inner, 0).is("if unless case") {
			m.noteCondition()
		}
		return m.perhaps(func() *object { return m.block(t.inner) })
	}
}

func (m *machine) isRecord(tokens []token) bool {
	if at(tokens, 0).is(";") {
		tokens = tokens[1:]
	}
	return m.is(python) || len(tokens) < 2 || tokens[0].is("...") || tokens[1].is(": , =>")
}

func (m *machine) record(tokens []token) *object {
	in := m.arguments(tokens)
	o := in.named
	if o == nil {
		o = m.listOf()
		o.kind = record
	}
	for _, unnamed := range in.args {
		m.add(o, "", unnamed)
	}
	for _, entry := range splitAt(tokens, ", ;") {
		if variable := m.scope.find(entry[0].text); variable != nil && len(entry) == 1 {
			m.add(o, entry[0].text, variable.value)
		}
	}
	return o
}
