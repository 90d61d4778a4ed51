package suite

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

const (
	// BuiltIn stands for the built-in tasks in a list of files.
	BuiltIn = "built-in"
	// MaxFileSize is the largest file of tasks, in bytes.
	MaxFileSize = 16 << 20
	// version is the latest of the format. Every one up to it is read.
	version = 2
)

//go:embed tasks/*.toml
var builtIn embed.FS

// Load reads files of tasks, and folders of .toml files. The error names every broken task; the others are still returned.
func Load(names ...string) ([]Task, error) {
	l := loader{fileOf: map[string]string{}}
	for _, name := range names {
		if name == BuiltIn {
			l.folder(builtIn, BuiltIn)
		} else if info, err := os.Stat(name); err == nil && info.IsDir() {
			l.folder(os.DirFS(name), name)
		} else {
			file, err := textfile.Open(name)
			l.file(name, file, err)
		}
	}
	return l.tasks, errors.Join(l.problems...)
}

type loader struct {
	tasks    []Task
	fileOf   map[string]string
	problems []error
}

func (l *loader) folder(files fs.FS, shownAs string) {
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch isHidden := name != "." && strings.HasPrefix(path.Base(name), "."); {
		case err != nil:
			return fmt.Errorf("%s: %w", shownAs, err)
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case isHidden || !strings.EqualFold(path.Ext(name), ".toml"):
			return nil
		}
		if info, err := fs.Stat(files, name); err != nil || info.Mode().IsRegular() {
			file, err := files.Open(name)
			l.file(filepath.Join(shownAs, name), file, err)
		}
		return nil
	})
	l.problems = append(l.problems, err)
}

func (l *loader) file(name string, file io.ReadCloser, err error) {
	var doc document
	if err == nil {
		defer file.Close()
		doc, err = parse(name, file)
	}
	if err != nil {
		l.problems = append(l.problems, err)
		return
	}
	for i, task := range doc.Tasks {
		task.inherit(&doc)
		err := task.validate()
		if other, used := l.fileOf[task.ID]; used {
			err = fmt.Errorf("its id is already used in %s", other)
		}
		if err != nil {
			l.problems = append(l.problems, fmt.Errorf("%s: task %d (%q): %w", name, i+1, task.ID, err))
			continue
		}
		l.fileOf[task.ID], l.tasks = name, append(l.tasks, task)
	}
}

type document struct {
	Version  int             `toml:"version"`
	Category corpus.Category `toml:"category"`
	Survivors
	Tasks []Task `toml:"task"`
}

// parse refuses a whole file for one unknown key, since a mistyped keep or refuse would change the scores.
func parse(name string, file io.Reader) (doc document, err error) {
	data, err := textfile.Read(file, MaxFileSize)
	if err != nil {
		return doc, fmt.Errorf("%s: %w", name, err)
	}
	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&doc)
	if doc.Version > version {
		return doc, fmt.Errorf("%s: version %d needs a later bashrisk; this one reads up to %d", name, doc.Version, version)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return doc, fmt.Errorf("%s:%d: unknown key %q", name, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := broken.Position()
		return doc, fmt.Errorf("%s:%d: %w", name, line, err)
	}
	if err == nil && doc.Version < 1 {
		err = fmt.Errorf("the file must start with: version = %d", version)
	}
	if err != nil {
		return doc, fmt.Errorf("%s: %w", name, err)
	}
	return doc, nil
}
