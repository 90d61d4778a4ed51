package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A layer is one file of an agent's settings. It has no values if the file is missing or broken.
type layer struct {
	path   string
	values map[string]any
	err    error
}

// layers are in the order in which a later one overrides an earlier one.
type layers []layer

func readLayer(path string) layer {
	l := layer{path: path}
	content, err := readFile(path)
	if err == nil && filepath.Ext(path) == ".toml" {
		content, err = tomlAsJSON(content)
	}
	if l.err = err; err != nil {
		return l
	}
	parsed, err := parseDocument(content)
	if l.err = err; err == nil {
		l.values = decoded[map[string]any](&parsed.root)
	}
	return l
}

func readLayers(paths ...string) (read layers) {
	for _, path := range paths {
		read = append(read, readLayer(path))
	}
	return read
}

func tomlAsJSON(content []byte) ([]byte, error) {
	values := map[string]any{}
	if err := toml.Unmarshal(bytes.TrimPrefix(content, []byte(byteOrderMark)), &values); err != nil {
		return nil, fmt.Errorf("not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	return json.Marshal(values)
}

// get returns nil for a setting that is not there.
func (l layer) get(keys ...string) any {
	var value any = l.values
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// texts returns those of a list.
func (l layer) texts(keys ...string) (texts []string) {
	list, _ := l.get(keys...).([]any)
	for _, element := range list {
		if text, isText := element.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// get returns the value that counts, and the file that gives it.
func (ls layers) get(keys ...string) (value any, path string) {
	for _, l := range slices.Backward(ls) {
		if value := l.get(keys...); value != nil {
			return value, l.path
		}
	}
	return nil, ""
}

// systemRoot is changed by tests.
var systemRoot = "/"

// systemFile returns one that an administrator keeps for an agent.
func systemFile(onLinux, elsewhere, name string) string {
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(systemRoot, "Library/Application Support", elsewhere, name)
	case "windows":
		return filepath.Join(os.Getenv("ProgramData"), elsewhere, name)
	default:
		return filepath.Join(systemRoot, "etc", onLinux, name)
	}
}

// isOn reads a variable's value as the agents do.
func isOn(value any) bool {
	return wordlist.Has("1 true yes on", strings.ToLower(strings.TrimSpace(fmt.Sprint(value))))
}

func isPlainJSON(path string) bool {
	content, _ := readFile(path)
	return json.Valid(bytes.TrimPrefix(content, []byte(byteOrderMark)))
}
