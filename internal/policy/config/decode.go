package config

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// decode reads the file strictly, and only if that fails once more without the keys and names that it does not know.
func (s *source) decode() (*Policy, error) {
	var p Policy
	strict := toml.NewDecoder(bytes.NewReader(s.data)).DisallowUnknownFields().Decode(&p)
	if strict == nil {
		return &p, nil
	}
	var document map[string]any
	if err := toml.Unmarshal(s.data, &document); err != nil {
		return &p, s.placed(err)
	}
	if s.prune(document, reflect.TypeFor[Policy](), nil); len(s.unknown) == 0 {
		return &p, s.placed(strict)
	}
	p = Policy{}
	known, err := toml.Marshal(document)
	if err == nil {
		err = toml.Unmarshal(known, &p)
	}
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok { // whose line is not one of the file
		return &p, s.errorAtKey(fault.Key(), errors.New(inPlainWords(fault)))
	} else if err != nil {
		return &p, s.placed(err)
	}
	return &p, nil
}

func (s *source) placed(err error) error {
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return fmt.Errorf("%s:%d: %s", s.name, line, inPlainWords(fault))
	}
	return fmt.Errorf("%s: %w", s.name, err)
}

// prune takes out of a value what its type does not know, and reports whether the value itself can stay.
// One of the wrong type stays, for the decoder to refuse.
func (s *source) prune(value any, as reflect.Type, path []string) bool {
	switch value := value.(type) {
	case string:
		if setting, ok := reflect.TypeAssert[encoding.TextUnmarshaler](reflect.New(as)); ok {
			if unknown, ok := errors.AsType[*choiceError](setting.UnmarshalText([]byte(value))); ok {
				s.skipKey(path, unknown)
				return false
			}
		}
	case []any:
		for i := 0; i < len(value) && as.Kind() == reflect.Slice; i++ {
			s.prune(value[i], as.Elem(), path) // no list holds the names of a setting
		}
	case map[string]any:
		s.pruneTable(value, as, path)
	}
	return true
}

func (s *source) pruneTable(table map[string]any, as reflect.Type, path []string) {
	if as.Kind() == reflect.Slice { // the decoder takes a table for a list of one
		as = as.Elem()
	}
	keys := keysOf(as)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		inner, field := append(slices.Clip(path), key), keys[strings.ToLower(key)]
		switch {
		case as.Kind() == reflect.Map:
			field = as.Elem()
		case as.Kind() != reflect.Struct:
			return
		case field == nil:
			s.skipKey(inner, unknownKey(inner))
		}
		if field == nil || !s.prune(table[key], field, inner) {
			delete(table, key)
		}
	}
}
