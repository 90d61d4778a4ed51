package hook

import (
	"encoding/json"
	"maps"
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
