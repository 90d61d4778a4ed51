package permit

import (
	"iter"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// usersSettings yields the keys and values in the user's environment, and then those in the files.
func (p *Permit) usersSettings(of *ecosystem) iter.Seq2[string, string] {
	var all [][2]string
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		for prefix := range strings.FieldsSeq(of.prefixes) {
			if key, found := strings.CutPrefix(strings.ToUpper(name), prefix); found {
				all = append(all, [2]string{key, value})
			}
		}
	}
	for _, settings := range settingsFiles {
		if !wordlist.Has(settings.managers, of.manager) {
			continue
		}
		for _, file := range slices.DeleteFunc(settings.paths(p.layout.Home), p.isSteerable) {
			all = append(all, pairsIn(settings.format(), strings.TrimPrefix(readSettings(file), "\ufeff"))...)
		}
	}
	return func(yield func(string, string) bool) {
		for _, pair := range all {
			if !yield(pair[0], os.Expand(pair[1], os.Getenv)) {
				return
			}
		}
	}
}

// pairsIn joins the keys of nested settings with dots. A line without a key goes on the one before.
func pairsIn(format, text string) (pairs [][2]string) {
	var table map[string]any
	if path.Ext(format) == ".toml" {
		_ = toml.Unmarshal([]byte(text), &table) // the tool will say what is wrong
		return flattened("", table)
	}
	if wordlist.Has(".yml .yaml .gemrc", path.Ext(format)) {
		_ = yaml.Unmarshal([]byte(text), &table) // likewise
		return flattened("", table)
	}
	key := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		at := strings.IndexAny(line, "= \t")
		switch first := line[:max(at, 0)]; {
		case line == "" || strings.ContainsAny(line[:1], "#;["):
		case at < 0 || strings.Contains(first, "://"):
			pairs = append(pairs, [2]string{key, line})
		default:
			key = strings.Trim(first, `":`)
			pairs = append(pairs, [2]string{key, strings.Trim(line[at:], "= \t")})
		}
	}
	return pairs
}

func flattened(key string, node any) (pairs [][2]string) {
	switch node := node.(type) {
	case string:
		return [][2]string{{key, node}}
	case []any:
		for _, item := range node {
			pairs = append(pairs, flattened(key, item)...)
		}
	case map[string]any:
		if isDefault, _ := node["default"].(bool); isDefault { // as an index of uv's is marked
			key += ".default"
		}
		for _, name := range slices.Sorted(maps.Keys(node)) {
			pairs = append(pairs, flattened(strings.TrimPrefix(key+"."+name, "."), node[name])...)
		}
	}
	return pairs
}
