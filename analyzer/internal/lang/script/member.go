package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// selection reads what follows a dot.
func (m *machine) selection(c *cursor, o *object, name string) *object {
	switch {
	case o.kind == reference && name == "then" && c.peek().opens("("):
		return m.callBack(m.callArguments(c), o)
	case o.kind == reference:
		return m.calledBare(c, m.member(o, name))
	case c.peek().opens("(") || m.startsArgument(c):
		return m.method(o, name, m.callArguments(c))
	case m.language.bareCalls:
		return m.method(o, name, invocation{})
	default:
		return m.member(o, name)
	}
}

func (m *machine) global(name string) *object {
	for _, module := range m.opened {
		if m.find(module+"."+name) != nil {
			return m.refer(module + "." + name)
		}
	}
	return m.refer(name)
}

// maxName bounds a qualified name, which grows with each member.
const maxName = 128

func (m *machine) refer(qualified string) *object {
	if len(qualified) > maxName {
		return m.nothing()
	}
	if known := m.find(qualified); known != nil && known.property {
		return known.does(m, invocation{name: qualified})
	}
	if bits, isFlag := flagNamed(qualified); isFlag {
		return numberOf(bits)
	}
	o := m.nothing()
	o.kind, o.name = reference, qualified
	return o
}

func (m *machine) module(name *object) *object {
	text, _ := name.known()
	return m.refer(strings.TrimSuffix(strings.TrimPrefix(text, "node:"), "/promises"))
}

func (m *machine) member(o *object, name string) *object {
	switch {
	case o.kind == reference && o.choices != nil:
		return m.eachChoice(o, func(choice *object) *object { return m.member(choice, name) })
	case o.kind == reference && wordlist.Has(m.language.roots, o.name):
		return m.refer(name)
	case o.kind == reference && m.is(javascript) && wordlist.Has("promises default posix", name):
		return o
	case o.kind == reference:
		return m.refer(o.name + "." + name)
	case o.name == environmentClass:
		return getenv(m, invocation{args: []*object{textOf(name)}})
	case o.field(name) != nil:
		return o.field(name)
	case o.name == pathClass, wordlist.Has("length size stdout text buffer returncode status status_code statusCode ok", name):
		return m.method(o, name, invocation{})
	case o.via != nil:
		return m.part(o, name).reachedBy(o.via.then(name))
	default:
		return m.part(o, name)
	}
}

// part returns a field of unknown data. One of a secret document is secret only if its name suggests so.
func (m *machine) part(o *object, name string) *object {
	payload := o.text.Payload().Merge(o.withheld)
	lower := strings.ToLower(name)
	suggests := func(word string) bool { return strings.Contains(lower, word) }
	if slices.ContainsFunc([]string{"token", "secret", "pass", "key", "auth", "cred", "url", "dsn", "data", "value"}, suggests) {
		return m.unknown(payload)
	}
	field := m.unknown(withoutSecret(payload))
	field.withheld = payload
	return field
}

func (m *machine) subscript(o *object, brackets token) *object {
	inner := brackets.inner
	if brackets.opens("{") && len(inner) == 1 && inner[0].kind == nameToken && inner[0].text[0] != '$' {
		return m.member(o, inner[0].text)
	}
	switch spelled := spell(inner); {
	case spelled == "::-1" || spelled == ".-1":
		return reversed(m, invocation{args: []*object{o}})
	case len(inner) == 2 && inner[0].is(":") && showsTooLittle(inner[1].text):
		return m.unknown(withoutSecret(payloadOf(o)))
	case len(inner) == 2 && inner[1].is(":"):
		return slice(m, invocation{args: []*object{o, textOf(inner[0].text)}})
	}
	key := m.evaluate(inner)
	if indexOf(inner, ": ..") >= 0 {
		return m.derive(o)
	}
	if o.kind == reference && o.name == "Dir" {
		return globFiles(m, invocation{args: []*object{key}})
	}
	return m.index(o, key)
}

func (m *machine) index(o, key *object) *object {
	text, known := key.known()
	position, err := strconv.Atoi(text)
	switch {
	case known && err == nil:
		return m.item(o, position)
	case known:
		return m.member(o, text)
	case o.name == environmentClass:
		return m.unknown(effect.Payload{Origin: effect.FromEnvironment})
	case len(o.items) > 0:
		return m.oneOf(o.items)
	default:
		return m.derive(o)
	}
}

func (m *machine) item(o *object, position int) *object {
	if o.kind == list && o.choices != nil {
		return m.eachChoice(o, func(choice *object) *object { return m.item(choice, position) })
	}
	if position < 0 {
		position += len(o.items)
	}
	if o.kind == list && position >= 0 && position < len(o.items) {
		return o.items[position]
	}
	return m.unknown(o.text.Payload().Merge(o.withheld))
}
