package script

import (
	"slices"
	"strings"
)

const headings = "if elif elsif elseif else unless for foreach while until try except catch finally with def function sub " +
	"class switch match case do"

// block returns the value of its last statement.
func (m *machine) block(tokens []token) *object {
	result := m.nothing()
	if !m.enter() {
		return result
	}
	defer m.leave()
	m.steps += len(tokens) / 4
	start := 0
	for i := 0; i <= len(tokens) && !m.stopped; i++ {
		end := i
		switch next := at(tokens, i); {
		case next.kind == noToken || next.is(";"):
		case next.opens("{") && !m.is(python) && !m.is(ruby) && startsWithHeading(tokens[start:i]):
			end++
		default:
			continue
		}
		if start < end {
			result = m.statement(tokens[start:end])
		}
		start = i + 1
	}
	return result
}

func startsWithHeading(tokens []token) bool {
	return at(tokens, 0).is(headings) || at(tokens, 0).is("async export") && at(tokens, 1).is("function async")
}

func indexOf(tokens []token, texts string) int {
	return slices.IndexFunc(tokens, func(t token) bool { return t.is(texts) })
}

func (m *machine) statement(tokens []token) *object {
	if !m.enter() {
		return m.nothing()
	}
	defer m.leave()
	m.steps += len(tokens) / 4
	switch first := at(tokens, 0); {
	case first.is("async export") && len(tokens) > 1:
		return m.statement(tokens[1:])
	case first.is("import from use") && !at(tokens, 1).opens("(") && !at(tokens, 1).is("= ."):
		m.importNames(tokens)
	case first.is("def function sub") && at(tokens, 1).kind == nameToken && last(tokens).isBlock():
		m.define(tokens)
	case first.is(headings) && !at(tokens, 1).is("= .") && (last(tokens).isBlock() || m.isBraceless(tokens)):
		m.compound(tokens)
	default:
		return m.simple(tokens)
	}
	return m.nothing()
}

func (m *machine) isBraceless(tokens []token) bool {
	return (m.is(javascript) || m.is(php)) && tokens[0].is("if else for foreach while")
}

func (m *machine) compound(tokens []token) {
	heading, body := tokens[1:max(1, len(tokens)-1)], last(tokens).inner
	if !last(tokens).isBlock() {
		end := 1
		if !tokens[0].is("else") {
			end = min(2, len(tokens))
		}
		heading, body = tokens[1:end], tokens[end:]
	}
	run := func() *object { return m.block(body) }
	switch first := tokens[0]; {
	case first.is("for foreach"):
		m.loop(heading, run)
	case first.is("with"):
		for _, item := range splitAt(heading, ",") {
			source, target := cutAt(item, "as")
			m.bind(target, m.evaluate(source), m.declare)
		}
		run()
	case first.is("try finally do"):
		run()
	default:
		m.noteForkBomb(first, heading, body)
		m.condition(heading, first.is("while until"))
		m.perhaps(run)
	}
}

func (m *machine) condition(tokens []token, loops bool) {
	if !loops {
		m.evaluate(tokens)
		m.noteCondition()
		return
	}
	// A loop's test runs any number of times.
	if result := m.perhaps(func() *object { return m.evaluate(tokens) }); m.is(perl) {
		m.declare("$_", m.oneOf(m.elements(result)))
	}
}

// loop runs the body for the heading of a for loop, in any of the languages' forms.
func (m *machine) loop(heading []token, body func() *object) *object {
	if m.is(javascript) || m.is(php) {
		heading = last(heading).inner
	}
	target, source := cutAt(heading, "in of")
	switch {
	case m.is(php):
		source, target = cutAt(heading, "as")
	case m.is(perl) && at(heading, 0).is("my") && len(heading) > 2:
		target, source = heading[1:2], heading[2:]
	case m.is(perl) && len(heading) == 2 && strings.HasPrefix(heading[0].text, "$") && heading[1].opens("("):
		target, source = heading[:1], heading[1:]
	case m.is(perl) || source == nil:
		target, source = []token{{kind: nameToken, text: "$_"}}, heading
	}
	return m.each(m.evaluate(source), func(item *object) *object {
		m.bind(target, item, m.declare)
		return body()
	})
}

// each returns the list of what visit returns for the elements.
func (m *machine) each(over *object, visit func(*object) *object) *object {
	results := m.listOf()
	return m.perhaps(func() *object {
		for items := m.elements(over); len(items) > 0 && !m.stopped; items = items[1:] {
			if m.isCostly() {
				items = []*object{m.oneOf(items)}
			}
			m.add(results, "", visit(items[0]))
		}
		return results
	})
}

// simple runs a statement without a block.
func (m *machine) simple(tokens []token) *object {
	modifier := indexOf(tokens, "if unless while until for foreach")
	if modifier > 0 && m.language.bareCalls && !tokens[modifier-1].is(".") {
		body := func() *object { return m.simple(tokens[:modifier]) }
		heading := tokens[modifier+1:]
		if tokens[modifier].is("for foreach") {
			return m.loop([]token{{kind: groupToken, text: "(", inner: heading}}, body)
		}
		m.noteForkBomb(tokens[modifier], heading, tokens[:modifier])
		m.condition(heading, tokens[modifier].is("while until"))
		return m.perhaps(body)
	}
	if equals := indexOf(tokens, "="); equals > 2 && !m.language.sigils && !m.is(javascript) && isTargetList(tokens[:equals]) {
		m.bind(tokens[:equals], m.evaluate(tokens[equals+1:]), m.assign)
		return m.nothing()
	}
	if at(tokens, 0).kind == nameToken && at(tokens, 1).is(":") && at(tokens, 3).is("=") && m.is(python) {
		tokens = slices.Concat(tokens[:1], tokens[3:])
	}
	return m.evaluate(tokens)
}

func isTargetList(tokens []token) bool {
	return tokens[1].is(",") && !slices.ContainsFunc(tokens, func(t token) bool { return t.kind != nameToken && !t.is(", *") })
}

// bind gives the names in a pattern their parts of an object.
func (m *machine) bind(pattern []token, o *object, set func(string, *object)) {
	m.steps += len(pattern)
	if at(pattern, 0).is(declarations) {
		pattern = pattern[1:]
	}
	switch first := at(pattern, 0); {
	case indexOf(pattern, ",") >= 0:
		m.bindItems(pattern, o, set)
	case first.opens("{"):
		for _, entry := range splitAt(first.inner, ", ;") {
			key, target := cutAt(entry, ":")
			if target == nil {
				target = key
			}
			m.bind(target, m.member(o, at(key, 0).text), set)
		}
	case first.kind == groupToken:
		m.bindItems(first.inner, o, set)
	case first.kind == nameToken:
		set(first.text, o)
	}
}

func (m *machine) bindItems(pattern []token, o *object, set func(string, *object)) {
	for i, target := range splitAt(pattern, ",") {
		m.bind(target, m.item(o, i), set)
	}
}

func (m *machine) importNames(tokens []token) {
	switch {
	case m.is(javascript):
		names, _ := cutAt(tokens[1:], "from")
		module := m.module(m.evaluate(tokens[len(tokens)-1:]))
		for _, clause := range splitAt(names, ",") {
			if !clause[0].opens("{") {
				m.declare(last(clause).text, module)
			}
			for _, entry := range splitAt(clause[0].inner, ", ;") {
				m.declare(last(entry).text, m.member(module, entry[0].text))
			}
		}
	case !m.is(python):
	case tokens[0].is("from"):
		path, names := cutAt(tokens[1:], "import")
		if at(names, 0).opens("(") {
			names = names[0].inner
		}
		module := m.module(textOf(spell(path)))
		for _, entry := range splitAt(names, ",") {
			if entry[0].is("*") {
				m.open(module.name)
			}
			m.declare(last(entry).text, m.member(module, entry[0].text))
		}
	default:
		for _, entry := range splitAt(tokens[1:], ",") {
			if path, alias := cutAt(entry, "as"); alias != nil {
				m.declare(last(alias).text, m.module(textOf(spell(path))))
			}
		}
	}
}

func (m *machine) open(module string) {
	if len(m.opened) < maxItems {
		m.opened = append(m.opened, module)
	}
}

func spell(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.text)
	}
	return text.String()
}

// cutAt splits tokens around the first of the separators. after is nil if there is none.
func cutAt(tokens []token, separators string) (before, after []token) {
	if i := indexOf(tokens, separators); i >= 0 {
		return tokens[:i], tokens[i+1:]
	}
	return tokens, nil
}

// splitAt leaves out empty pieces.
func splitAt(tokens []token, separators string) [][]token {
	var pieces [][]token
	for len(tokens) > 0 {
		var piece []token
		if piece, tokens = cutAt(tokens, separators); len(piece) > 0 {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}
