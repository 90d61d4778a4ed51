package hook

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// An Object is a JSON object. Its keys count in their exact spelling, which a struct's would not.
type Object map[string]json.RawMessage

// Field returns the first of some fields that is there and is a T.
func Field[T any](o Object, names ...string) (value T, found bool) {
	for _, name := range names {
		var candidate T
		if raw := o[name]; raw != nil && string(raw) != "null" && string(raw) != `""` && json.Unmarshal(raw, &candidate) == nil {
			return candidate, true
		}
	}
	return value, false
}

// Text returns the first of some fields that is a string and not empty.
func (o Object) Text(names ...string) string {
	text, _ := Field[string](o, names...)
	return text
}

// Object returns the first of some fields that is an object, or a string that holds one.
func (o Object) Object(names ...string) Object {
	inner, found := Field[Object](o, names...)
	if !found && json.Unmarshal([]byte(o.Text(names...)), &inner) != nil {
		return nil
	}
	return inner
}

func (o Object) has(name string) bool { return o[name] != nil && string(o[name]) != "null" }

// with returns a copy that has another value in a field.
func (o Object) with(name string, value json.RawMessage) Object {
	changed := Object{}
	maps.Copy(changed, o)
	changed[name] = value
	return changed
}

// isOn reports whether one of some fields is true, also as a string.
func (o Object) isOn(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return string(o[name]) == "true" || o.Text(name) == "true" })
}

// list returns the items of a field, or its value as the only one.
func (o Object) list(name string) []json.RawMessage {
	value := decoded(o[name])
	if items := listOf(value); items != nil || !o.has(name) {
		return items
	}
	return []json.RawMessage{value}
}

// decoded returns the object or list that a string holds, as some agents send them; any other value stays as it is.
func decoded(value json.RawMessage) json.RawMessage {
	if inner := json.RawMessage(textOf(value)); objectOf(inner) != nil || listOf(inner) != nil {
		return inner
	}
	return value
}

func textOf(value json.RawMessage) string { return valueOf[string](value, '"') }

func objectOf(value json.RawMessage) Object { return valueOf[Object](value, '{') }

func listOf(value json.RawMessage) []json.RawMessage { return valueOf[[]json.RawMessage](value, '[') }

// valueOf returns the zero value for JSON of another type, which its first character tells without reading a large text.
func valueOf[T any](value json.RawMessage, first byte) (none T) {
	var read T
	if value = bytes.TrimSpace(value); len(value) == 0 || value[0] != first || json.Unmarshal(value, &read) != nil {
		return none
	}
	return read
}
