package corpus

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// maxFileSize is the largest corpus file, in bytes.
const maxFileSize = 64 << 20

//go:embed cases/*.toml
var builtIn embed.FS

// BuiltIn returns the built-in cases, which are model-labelled.
func BuiltIn() ([]Case, error) { return checked(loadFolder(builtIn, "cases", "built-in")) }

// Load reads .toml files, .jsonl files, scripts, and folders of any of these.
// The error names every broken case by file and line; the others are still returned.
func Load(paths ...string) ([]Case, error) {
	var all []Case
	var problems []error
	for _, name := range paths {
		var cases []Case
		info, err := os.Stat(name)
		switch {
		case err != nil:
		case info.IsDir():
			cases, err = loadFolder(os.DirFS(name), ".", name)
		default:
			cases, err = loadFile(namedFiles{}, name, name, true)
		}
		all = append(all, cases...)
		problems = append(problems, err)
	}
	return checked(all, errors.Join(problems...))
}

// namedFiles opens paths as a person gives them, and does not wait for ever on a named pipe.
type namedFiles struct{}

func (namedFiles) Open(name string) (fs.File, error) { return textfile.Open(name) }

// A lineError is a problem at a place in a corpus.
type lineError struct {
	file string
	line int
	err  error
}

func (e *lineError) Error() string { return fmt.Sprintf("%s:%d: %v", e.file, e.line, e.err) }
func (e *lineError) Unwrap() error { return e.err }

// checked drops the cases that are invalid or repeat an id.
func checked(cases []Case, earlier error) ([]Case, error) {
	problems := []error{earlier}
	first := make(map[string]*Case, len(cases))
	valid := make([]Case, 0, len(cases))
	for i := range cases {
		c := &cases[i]
		err := c.validate()
		if other := first[c.ID]; err == nil && other != nil {
			err = fmt.Errorf("the id %q is already used at %s:%d", c.ID, other.File, other.Line)
		}
		if err != nil {
			problems = append(problems, &lineError{c.File, c.Line, err})
			continue
		}
		first[c.ID] = c
		valid = append(valid, *c)
	}
	return valid, errors.Join(problems...)
}

func loadFolder(files fs.FS, root, shownAs string) ([]Case, error) {
	var all []Case
	var problems []error
	walkErr := fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != root && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			var cases []Case
			cases, err = loadFile(files, name, path.Join(filepath.ToSlash(shownAs), strings.TrimPrefix(name, root+"/")), false)
			all = append(all, cases...)
		}
		problems = append(problems, err)
		return nil
	})
	return all, errors.Join(append(problems, walkErr)...)
}

// loadFile reads one file by its extension. One of another kind is an error only if it was named.
func loadFile(files fs.FS, name, shownAs string, named bool) ([]Case, error) {
	var parse func(file string, data []byte) ([]Case, error)
	switch strings.ToLower(path.Ext(name)) {
	case ".toml":
		parse = parseTOML
	case ".jsonl", ".ndjson":
		parse = parseJSONLines
	case ".sh", ".bash":
		parse = parseScript
	default:
		if named {
			return nil, fmt.Errorf("%s: a corpus is a .toml, .jsonl or .sh file, or a folder of them", shownAs)
		}
		return nil, nil
	}
	data, err := readText(files, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shownAs, err)
	}
	return parse(shownAs, data)
}

func readText(files fs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return textfile.Read(file, maxFileSize)
}

func parseScript(file string, data []byte) ([]Case, error) {
	return []Case{{ID: file, Command: string(data), File: file, Line: 1}}, nil
}
