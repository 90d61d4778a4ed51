package lint

import (
	"bytes"
	"iter"
	"os"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/lint/extract"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
)

// A task is one file. found is set if it was come upon in a folder, and not named.
type task struct {
	path  string
	found bool
	// blob is the object that holds a staged file.
	blob string
	err  error
	done chan outcome
}

func tasks(paths []string) iter.Seq[task] {
	return func(yield func(task) bool) {
		for _, path := range paths {
			if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
				if !yield(task{path: path}) {
					return
				}
				continue
			}
			for file, err := range scripts.Files(path) {
				if !yield(task{path: file, found: err == nil, err: err}) {
					return
				}
			}
		}
	}
}

func (l Linter) read(t task) (name, text string, err error) {
	isHost := extract.ReaderFor(t.path, !t.found) != nil
	read := scripts.Read
	if isHost {
		read = scripts.ReadHost
	}
	switch {
	case t.err != nil:
		return t.path, "", t.err
	case t.path == "-" && !t.found:
		text, err = scripts.Read(l.Stdin)
		return "<stdin>", text, err
	case t.found && scripts.IsTemplate(t.path):
		return t.path, "", scripts.ErrNotShell
	case t.blob != "":
		data, err := git("cat-file", "blob", t.blob)
		if err != nil {
			return t.path, "", err
		}
		if text, err = read(bytes.NewReader(data)); err == nil && !isHost && !analyzer.IsScript(t.path, text) {
			err = scripts.ErrNotShell
		}
		return t.path, text, err
	case t.found && !isHost:
		// A file that cannot be opened is an error only if its name says that it is a script.
		if isScript, err := scripts.IsScript(t.path); !isScript && (err == nil || !analyzer.IsScript(t.path, "")) && !l.isSourced(t.path) {
			return t.path, "", scripts.ErrNotShell
		}
	}
	text, err = scripts.ReadFileWith(read, t.path)
	return t.path, text, err
}
