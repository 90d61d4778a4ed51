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

// The ids of the findings that the index of advisories adds. The last cannot be given a ruling.
const (
	KnownMalware      = "known-malware"
	CriticalAdvisory  = "critical-advisory"
	UnscreenedInstall = "unscreened-install"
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
	return s.errorOnLine(s.lineOf(path, firstName), err)
}

func (s *source) errorOnLine(line int, err error) error {
	if line == 0 {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return fmt.Errorf("%s:%d: %w", s.name, line, err)
}

func firstName(node *unstable.Node) *unstable.Node {
	names := node.Key()
	names.Next()
	return names.Node()
}

// lineOf returns the line of the first thing that pick finds in a key or a table at or below a path; 0 if it finds none.
func (s *source) lineOf(path []string, pick func(*unstable.Node) *unstable.Node) int {
	var parser unstable.Parser
	var table []string
	var find func(outer []string, node *unstable.Node) *unstable.Node
	find = func(outer []string, node *unstable.Node) (found *unstable.Node) {
		if node.Kind == unstable.KeyValue || node.Kind == unstable.Table || node.Kind == unstable.ArrayTable {
			if outer = keyOf(outer, node); len(outer) >= len(path) && slices.EqualFunc(outer[:len(path)], path, strings.EqualFold) {
				return pick(node)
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
			return parser.Shape(key.Raw).Start.Line
		}
	}
	return 0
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

// skipValue names the line of the value itself, since a list or a repeated table has several under one path.
func (s *source) skipValue(path []string, value any, err error) {
	if len(s.unknown) >= mostUnknown {
		return
	}
	text, isText := value.(string)
	isIt := func(node *unstable.Node) bool {
		return node.Kind == kindOf(value) && (!isText || string(node.Data) == text)
	}
	line := s.lineOf(path, func(node *unstable.Node) *unstable.Node {
		if node.Kind != unstable.KeyValue {
			return nil
		}
		for elements := node.Value().Children(); node.Value().Kind == unstable.Array && elements.Next(); {
			if isIt(elements.Node()) && elements.Node().Raw.Length > 0 {
				return elements.Node()
			}
		}
		if isIt(node.Value()) {
			return firstName(node)
		}
		return nil
	})
	s.unknown = append(s.unknown, s.errorOnLine(cmp.Or(line, s.lineOf(path, firstName)), err))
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

func takesNumber(key, digits string) bool {
	return key == "version" || key == "processes" && strings.IndexAny(digits, "-0") != 0
}

// hasStrayNumber reports whether a key is given a number that it does not take, which the decoder would store as it is.
func hasStrayNumber(data []byte) bool {
	var parser unstable.Parser
	for parser.Reset(data); parser.NextExpression(); {
		if holdsStrayNumber("", parser.Expression()) {
			return true
		}
	}
	return false
}

func holdsStrayNumber(key string, node *unstable.Node) bool {
	if node.Kind == unstable.KeyValue {
		path := keyOf(nil, node)
		key, node = path[len(path)-1], node.Value()
	}
	for children := node.Children(); children.Next(); {
		if holdsStrayNumber(key, children.Node()) {
			return true
		}
	}
	return node.Kind == unstable.Integer && !takesNumber(key, string(node.Data))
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
	if strings.HasSuffix(text, " already exists") || strings.HasSuffix(text, " is already defined") {
		return text + "; merge the two into one"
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
