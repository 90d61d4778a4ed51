package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// An Object is a map and not a struct, since a struct would also take "Command" for "command".
type Object map[string]json.RawMessage

// Decode stores a field's value, if the object has the field.
func Decode[T any](object Object, name string, into *T) error {
	raw, given := object[name]
	if !given {
		return nil
	}
	err := json.Unmarshal(raw, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q cannot hold a JSON %s", name, mismatch.Value)
	}
	return err
}

func parse(text []byte) (Object, error) {
	var object Object
	err := json.Unmarshal(text, &object)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("want a JSON object, not a JSON %s", mismatch.Value)
	}
	if err != nil {
		return LeadingFields(text), fmt.Errorf("not valid JSON: %w", err)
	}
	return object, nil
}

// LeadingFields returns those of a broken object that stand before the break.
func LeadingFields(text []byte) Object {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return nil
	}
	fields := Object{}
	for {
		key, _ := decoder.Token() // there is none after an error
		name, isName := key.(string)
		var value json.RawMessage
		if !isName || decoder.Decode(&value) != nil {
			return fields
		}
		fields[name] = value
	}
}
