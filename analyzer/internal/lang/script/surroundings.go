package script

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

func printText(m *machine, in invocation) *object {
	if file := in.option("file"); file != nil && file.place != nil {
		in.args = slices.Concat([]*object{file}, in.args)
	}
	if first(m, in).place != nil && len(in.args) > 1 {
		return writeTo(m, in)
	}
	if len(in.args) == 0 && m.is(perl) {
		in.args = []*object{m.topic()}
	}
	m.printed = m.printed.Merge(payloadOf(in.args...))
	return m.nothing()
}

// topic is Perl's $_, which many functions take in place of an argument.
func (m *machine) topic() *object {
	if variable := m.scope.find("$_"); variable != nil {
		return variable.value
	}
	return m.refer("$_")
}

func input(m *machine, _ invocation) *object {
	if m.Stdin == nil {
		return m.unknown(effect.Payload{Origin: effect.FromInput})
	}
	return m.valueOf(m.Stdin)
}

func inputLine(m *machine, in invocation) *object { return m.oneOf(m.elements(input(m, in))) }

func environment(m *machine, _ invocation) *object {
	o := m.valueOf(m.Environment)
	o.name = environmentClass
	return o
}

func getenv(m *machine, in invocation) *object {
	name, known := first(m, in).known()
	if !known || name == "" {
		return m.unknown(effect.Payload{Origin: effect.FromEnvironment})
	}
	found := m.valueOf(m.call.Getenv(name))
	if m.is(python) || m.is(javascript) {
		// An unset variable is an error or the word "undefined" here, and not empty text.
		found.text = found.text.Map(func(w value.Word) value.Word { return w.WithFlags(value.NonEmpty) })
	}
	if len(in.args) > 1 {
		return m.either(found, in.args[1])
	}
	return found
}

func programArguments(m *machine, in invocation) *object {
	if m.argv != nil {
		return m.argv
	}
	all := m.listOf()
	m.argv = all
	if in.name == "process.argv" || in.name == "Bun.argv" {
		m.add(all, "", textOf(m.call.Name))
	}
	if m.is(python) || m.is(php) || len(all.items) > 0 && !m.Script.Empty() {
		m.add(all, "", wordOf(m.Script))
	}
	for _, arg := range m.Args {
		m.add(all, "", wordOf(arg.Word))
	}
	return all
}

// shift takes the first item off a list. In code that may run any number of times, it is any item.
func shift(m *machine, in invocation) *object {
	var from *object
	switch {
	case len(in.args) > 0:
		from = in.args[0]
	case m.running != nil:
		return m.oneOf(flatten([]*object{m.topic()}))
	default:
		from = programArguments(m, in)
	}
	switch {
	case from.kind != list || len(from.items) == 0:
		return m.item(from, 0)
	case m.doubt > 0 || m.listed:
		return m.oneOf(from.items)
	}
	taken := from.items[0]
	from.items, from.keys, from.choices = from.items[1:], from.keys[1:], nil
	return taken
}

func script(m *machine, _ invocation) *object {
	if m.Script.Empty() {
		return m.nothing()
	}
	return wordOf(m.Script)
}
