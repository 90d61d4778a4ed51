package config

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// formatVersion is the newest format that this release reads. A file without a version has the first.
const formatVersion = 1

// The ids of the findings that a policy adds. The last two cannot be given a ruling.
const (
	ProtectedPath   = "protected-path"
	ProtectedBranch = "protected-branch"
	OtherDomain     = "other-domain"
	Production      = "production"
	DeniedPackage   = "denied-package"
	ListedCommand   = "listed-command"
	OwnSettings     = "own-settings"
)

// A source is the text of one file.
type source struct {
	name string
	data []byte
	// unknown are the keys, rules and names in it that were left out, since only a newer version may know them.
	unknown []error
}

// errorAt names the first line, comments apart, that holds a word.
func (s *source) errorAt(word string, err error) error {
	line := slices.IndexFunc(strings.Split(string(s.data), "\n"), func(text string) bool {
		return strings.Contains(text, word) && !strings.HasPrefix(strings.TrimSpace(text), "#")
	})
	return fmt.Errorf("%s:%d: %w", s.name, max(line, 0)+1, err)
}

// errorAtKey names the first line that sets a key, or opens a table, at or below a path.
func (s *source) errorAtKey(path []string, err error) error {
	var parser unstable.Parser
	var table []string
	var find func(outer []string, node *unstable.Node) *unstable.Node
	find = func(outer []string, node *unstable.Node) (found *unstable.Node) {
		if node.Kind == unstable.KeyValue || node.Kind == unstable.Table || node.Kind == unstable.ArrayTable {
			if outer = keyOf(outer, node); len(outer) >= len(path) && slices.EqualFunc(outer[:len(path)], path, strings.EqualFold) {
				names := node.Key()
				names.Next()
				return names.Node()
			}
		}
		for children := node.Children(); found == nil && children.Next(); {
			found = find(outer, children.Node())
		}
		return found
	}
	for parser.Reset(s.data); parser.NextExpression(); {
		node, outer := parser.Expression(), table
		if node.Kind != unstable.KeyValue {
			table, outer = keyOf(nil, node), nil
		}
		if key := find(outer, node); key != nil {
			return fmt.Errorf("%s:%d: %w", s.name, parser.Shape(key.Raw).Start.Line, err)
		}
	}
	return fmt.Errorf("%s: %w", s.name, err)
}

// mostUnknown is how many of the things that a file has and this version lacks are named.
const mostUnknown = 20

// skip notes something that this version does not know.
func (s *source) skip(word string, err error) {
	if len(s.unknown) < mostUnknown {
		s.unknown = append(s.unknown, s.errorAt(word, err))
	}
}

func (s *source) skipKey(path []string, err error) {
	if len(s.unknown) < mostUnknown {
		s.unknown = append(s.unknown, s.errorAtKey(path, err))
	}
}

// parse returns all of a file that this version knows. The caller decides whether the rest is an error.
func (s *source) parse(checker *analyzer.Checker) (*Policy, error) {
	p, err := s.decode()
	if p.Version > formatVersion || p.Version < 0 {
		newer := s.errorAt("version", fmt.Errorf("version %d is not known; this bashrisk reads up to %d", p.Version, formatVersion))
		if err != nil {
			return nil, newer
		}
		s.unknown = slices.Insert(s.unknown, 0, newer)
	}
	if err != nil {
		return nil, err
	}
	if key := numberKey(s.data); key != "" {
		return nil, s.errorAt(key, fmt.Errorf("%s takes %s", key, wantedBy(key)))
	}
	return p, s.validate(p, checker)
}

func wantedBy(key string) string {
	switch key {
	case "processes":
		return `a number from 1, or "none"`
	case "timeout", "memory", "size", "age":
		return "an amount with its unit, in quotes"
	case "wrap", "explain", "save":
		return "true or false"
	default:
		return "a name in quotes, and not a number"
	}
}

// numberKey returns a key that is given a number that it does not take, which the decoder would store as it is.
func numberKey(data []byte) string {
	var parser unstable.Parser
	var table []string
	for parser.Reset(data); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind != unstable.KeyValue {
			table = keyOf(nil, node)
		} else if key := numberKeyIn(table, node); key != "" {
			return key
		}
	}
	return ""
}

func numberKeyIn(path []string, node *unstable.Node) string {
	if node.Kind == unstable.KeyValue {
		path, node = keyOf(path, node), node.Value()
	}
	if node.Kind == unstable.Integer {
		key, isPositive := path[len(path)-1], strings.IndexAny(string(node.Data), "-0") != 0
		if key == "version" || (key == "processes" && isPositive) || unknownKey(path) != nil {
			return ""
		}
		return key
	}
	for children := node.Children(); children.Next(); {
		if key := numberKeyIn(path, children.Node()); key != "" {
			return key
		}
	}
	return ""
}

// keyOf returns the path of a table or a key, in lower case.
func keyOf(outer []string, node *unstable.Node) []string {
	path := slices.Clone(outer)
	for names := node.Key(); names.Next(); {
		path = append(path, strings.ToLower(string(names.Node().Data)))
	}
	return path
}

func inPlainWords(err *toml.DecodeError) string {
	text := strings.TrimPrefix(err.Error(), "toml: ")
	if given, _, mismatch := strings.Cut(strings.TrimPrefix(text, "cannot decode TOML "), " into "); mismatch && len(err.Key()) > 0 {
		return fmt.Sprintf("%s cannot be a TOML %s", strings.Join(err.Key(), "."), given)
	}
	return text
}

// unknownKey names the first part of a path that no policy has; nil if there is none.
func unknownKey(key []string) error {
	level := reflect.TypeFor[Policy]()
	for _, name := range key {
		for level.Kind() == reflect.Slice {
			level = level.Elem()
		}
		if level.Kind() == reflect.Map {
			level = level.Elem()
			continue
		}
		keys := keysOf(level)
		if level = keys[strings.ToLower(name)]; level == nil {
			return fmt.Errorf("unknown key %q; the nearest is %q", name, wordlist.Nearest(name, slices.Sorted(maps.Keys(keys))))
		}
	}
	return nil
}

func keysOf(table reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	if table.Kind() == reflect.Struct {
		for field := range table.Fields() {
			if field.IsExported() && field.Tag.Get("toml") != "-" {
				keys[cmp.Or(field.Tag.Get("toml"), strings.ToLower(field.Name))] = field.Type
			}
		}
	}
	return keys
}
