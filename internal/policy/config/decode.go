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
	"github.com/pelletier/go-toml/v2/unstable"
)

// decode reads the file strictly, and only if that fails once more without the keys and values that it does not know.
func (s *source) decode() (*Policy, error) {
	var p Policy
	strict := toml.NewDecoder(bytes.NewReader(s.data)).DisallowUnknownFields().Decode(&p)
	if strict == nil && !hasStrayNumber(s.data) {
		return &p, nil
	}
	var document map[string]any
	if err := toml.Unmarshal(s.data, &document); err != nil {
		return &p, s.placed(err)
	}
	if s.pruneTable(document, reflect.TypeFor[Policy](), nil); len(s.unknown) == 0 && strict != nil {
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

// prune returns as much of a value as its type knows; nil if that is nothing.
func (s *source) prune(value any, as reflect.Type, path []string) any {
	list, isList := value.([]any)
	table, isTable := value.(map[string]any)
	if isTable && as.Kind() == reflect.Slice && takesTable(as.Elem()) { // the decoder takes a table for a list of one
		as = as.Elem()
	}
	switch {
	case isList && as.Kind() == reflect.Slice:
		for i := range list {
			list[i] = s.prune(list[i], as.Elem(), path)
		}
		return slices.DeleteFunc(list, func(element any) bool { return element == nil })
	case isTable && takesTable(as):
		if s.pruneTable(table, as, path); len(table) == 0 {
			return nil
		}
		return table
	}
	if err := misfit(value, as, path); err != nil {
		// Text in place of a list is a slip and no newer shape, so what it protects must not be lost.
		if s.skipValue(path, value, err); as.Kind() == reflect.Slice && kindOf(value) == unstable.String {
			return s.prune([]any{value}, as, path)
		}
		return nil
	}
	return value
}

func takesTable(as reflect.Type) bool {
	return as.Kind() == reflect.Map || as.Kind() == reflect.Struct && as != reflect.TypeFor[Words]()
}

func (s *source) pruneTable(table map[string]any, as reflect.Type, path []string) {
	keys := keysOf(as)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		inner, field := append(slices.Clip(path), key), keys[strings.ToLower(key)]
		if as.Kind() == reflect.Map {
			field = as.Elem()
		}
		if field == nil {
			s.skipKey(inner, unknownKey(inner))
		} else {
			table[key] = s.prune(table[key], field, inner)
		}
		if field == nil || table[key] == nil {
			delete(table, key)
		}
	}
}

// misfit returns why a type does not take a value as a whole; nil if it does.
func misfit(value any, as reflect.Type, path []string) error {
	setting, readsText := reflect.TypeAssert[encoding.TextUnmarshaler](reflect.New(as))
	switch kind, key := kindOf(value), strings.ToLower(path[len(path)-1]); {
	case kind == unstable.Integer && takesNumber(key, fmt.Sprint(value)) && (readsText || as.Kind() == reflect.Int):
		return nil
	case kind == unstable.Integer && readsText && as.Kind() != reflect.Struct:
		return fmt.Errorf("%s takes %s", key, wantedBy(key))
	case readsText && (kind == unstable.String || kind == unstable.Bool || kind == unstable.Float):
		return setting.UnmarshalText(fmt.Append(nil, value))
	case kind == unstable.String && as.Kind() == reflect.String, kind == unstable.Bool && as.Kind() == reflect.Bool:
		return nil
	default:
		return fmt.Errorf("%s cannot be a TOML %s", strings.Join(path, "."), strings.TrimPrefix(strings.ToLower(kind.String()), "inline"))
	}
}

func kindOf(value any) unstable.Kind {
	switch value.(type) {
	case string:
		return unstable.String
	case bool:
		return unstable.Bool
	case int64:
		return unstable.Integer
	case float64:
		return unstable.Float
	case []any:
		return unstable.Array
	case map[string]any:
		return unstable.InlineTable
	default:
		return unstable.DateTime
	}
}
