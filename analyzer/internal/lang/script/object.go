package script

import (
	"cmp"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

type objectKind uint8

const (
	data      objectKind = iota
	number               // text holds its spelling
	reference            // a module or library function, by its qualified name
	list
	record
	callable
)

// An object is a value of the program.
type object struct {
	kind objectKind
	// text is never empty. For a list or record it is an unknown with the origins of all that is in it.
	text value.Value
	// name is the qualified name of a reference, or the class of data.
	name  string
	items []*object
	// keys name the items of a record.
	keys     []string
	function *function
	// place is the path of an open file, or the address of a socket or request.
	place *object
	// withheld is the secret that this harmless-looking field was taken from.
	withheld effect.Payload
	// via is how the program came to an object of a library, and madeOf the record that this text encodes.
	via    *link
	madeOf *object
	// choices are the lists or functions of which this is one, where a condition decides that.
	choices []*object
}

// unknownName marks the unknowns that stand for what the analysis could not work out.
const unknownName = "…"

func (m *machine) hole(payload effect.Payload, shape value.Shape) value.Word {
	return (&value.Unknown{Name: unknownName, Span: m.Code.Span, Payload: payload, Shape: shape}).Word()
}

func (m *machine) unknown(payload effect.Payload) *object { return wordOf(m.hole(payload, 0)) }

func (m *machine) nothing() *object { return m.unknown(effect.Payload{}) }

// derive returns unknown data that is made from the objects.
func (m *machine) derive(from ...*object) *object { return m.unknown(payloadOf(from...)) }

func (m *machine) instance(class string, place *object) *object {
	o := m.nothing()
	o.name, o.place = class, place
	return o
}

func textOf(text string) *object { return &object{text: value.Of(text)} }

func wordOf(word value.Word) *object { return &object{text: value.Value{word}} }

func (m *machine) valueOf(text value.Value) *object {
	if len(text) == 0 {
		return m.nothing()
	}
	return &object{text: text}
}

func (m *machine) listOf(items ...*object) *object {
	o := m.nothing()
	o.kind = list
	for _, item := range items {
		m.add(o, "", item)
	}
	return o
}

// add puts an item into a list or record. Of other objects only the origins change.
func (m *machine) add(to *object, key string, item *object) {
	m.steps++
	if have := to.text.Payload(); have.Merge(item.text.Payload()) != have {
		to.text = m.derive(to, item).text
	}
	for _, choice := range to.choices {
		m.add(choice, key, item)
	}
	switch {
	case to.kind != list && to.kind != record:
	case len(to.items) < maxItems:
		to.items = append(slices.Clip(to.items), item)
		to.keys = append(slices.Clip(to.keys), key)
	default:
		to.items = append(slices.Clone(to.items[:maxItems-1]), m.either(to.items[maxItems-1], item))
	}
}

func (o *object) field(key string) *object {
	for i, have := range slices.Backward(o.keys) {
		if have == key && o.kind == record {
			return o.items[i]
		}
	}
	return nil
}

func (o *object) known() (string, bool) { return o.text.Known() }

func (o *object) isText(text string) bool { return len(o.text) == 1 && o.text[0].Is(text) }

// isTrue reports whether an option is given and not switched off.
func (o *object) isTrue() bool {
	return o != nil && !o.isText("0") && !slices.Contains([]string{"False", "false", "None", "nil", "null"}, o.name)
}

func payloadOf(objects ...*object) effect.Payload {
	var payload effect.Payload
	for _, o := range objects {
		payload = payload.Merge(o.text.Payload())
	}
	return payload
}

func withoutSecret(payload effect.Payload) effect.Payload {
	payload.Origin &^= effect.FromSecret
	return payload
}

// weigh charges for work that may read all of an object.
func (m *machine) weigh(o *object) {
	m.steps += len(o.items) / 8
	for _, word := range o.text {
		m.steps += 1 + word.Size()/256
	}
}

// either returns an object that may be one or the other.
func (m *machine) either(a, b *object) *object {
	m.weigh(a)
	m.weigh(b)
	switch {
	case a == b:
		return a
	case a.kind == list && b.kind == list && len(a.items)+len(b.items) <= maxItems:
		return m.choiceOf(m.listOf(slices.Concat(a.items, b.items)...), a, b)
	case b.kind == reference && !b.isTrue():
		return a
	case isCallee(a) && isCallee(b) && a.isTrue():
		return m.choiceOf(b, a, b)
	case a.kind == reference && (!a.isTrue() || b.kind == reference), b.place != nil, b.kind == callable:
		return b
	case isCallee(a) || a.place != nil:
		return a
	}
	joined := &object{text: a.text.Union(b.text), via: cmp.Or(b.via, a.via)}
	if b.name == pathClass {
		joined.name = pathClass
	}
	return joined
}

// choiceOf returns an object that is one of two, and acts as blend wherever they are not told apart.
func (m *machine) choiceOf(blend, a, b *object) *object {
	joined := *blend
	joined.choices = nil
	all := slices.Concat(a.alternatives(), b.alternatives())
	if len(all) > maxChoices {
		return &joined
	}
	for _, choice := range all {
		joined.choices = append(joined.choices, new(*choice)) // a copy, since items may be added to it
	}
	m.steps += len(all)
	return &joined
}

func (o *object) alternatives() []*object {
	if o.choices == nil {
		return []*object{o}
	}
	return o.choices
}

// eachChoice returns one of the results that the alternatives of an object lead to.
func (m *machine) eachChoice(o *object, visit func(*object) *object) *object {
	return m.perhaps(func() *object {
		results := make([]*object, len(o.choices))
		for i, choice := range o.choices {
			results[i] = visit(choice)
		}
		return m.oneOf(results)
	})
}

func (m *machine) oneOf(items []*object) *object {
	if len(items) == 0 {
		return m.nothing()
	}
	joined := items[0]
	for _, item := range items[1:] {
		joined = m.either(joined, item)
	}
	return joined
}

func (m *machine) concat(pieces ...*object) *object {
	text := value.Of("")
	for _, piece := range pieces {
		text = text.Then(piece.text)
		for _, word := range text {
			m.steps += 1 + len(word.Parts)/8 + word.Size()/1024
			if word.Size() > maxText || len(word.Parts) > maxParts {
				return m.derive(pieces...)
			}
		}
		text = text.Map(value.Word.Plain)
	}
	return &object{text: text}
}

// elements returns what a loop over the object yields.
func (m *machine) elements(o *object) []*object {
	switch {
	case o.kind == list && len(o.items) > 0:
		return o.items
	case m.is(python) && (o.name == environmentClass || o.kind == record):
		return []*object{m.nothing()}
	case o.via != nil && o.via.isCalled:
		item := o.via.then("")
		item.conditions = m.conditions + 1
		return []*object{m.oneOf(m.split(o, "\n").items).reachedBy(item)}
	default:
		return m.split(o, "\n").items
	}
}

// flatten puts the items of lists in their place, as Perl does with arguments.
func flatten(objects []*object) []*object {
	var flat []*object
	for _, o := range objects {
		if o.kind == list {
			flat = append(flat, o.items...)
		} else if o.kind != record && o.kind != callable {
			flat = append(flat, o)
		}
	}
	return flat
}

type binding struct {
	value *object
	// doubt is that of the code which made the variable.
	doubt int
}

type scope struct {
	names map[string]*binding
	outer *scope
}

func (s *scope) find(name string) *binding {
	for ; s != nil; s = s.outer {
		if found := s.names[name]; found != nil {
			return found
		}
	}
	return nil
}

func (m *machine) declare(name string, o *object) {
	if m.scope.names == nil {
		m.scope.names = map[string]*binding{}
	}
	m.scope.names[name] = &binding{value: o, doubt: m.doubt}
}

// assign keeps the old value as a possibility if the assignment might not happen.
func (m *machine) assign(name string, o *object) {
	old := m.scope.find(name)
	switch {
	case old == nil || m.is(python) && m.scope.names[name] == nil:
		m.declare(name, o)
	case m.doubt > old.doubt:
		old.value = m.either(old.value, o)
	default:
		old.value = o
	}
}
