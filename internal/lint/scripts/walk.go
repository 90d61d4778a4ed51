package scripts

import (
	"iter"
	"os"
	"path/filepath"
)

// Files yields the regular files under a folder in name order, without those
// that git ignores or that a package manager has installed. It follows no links.
// A folder that cannot be read is yielded with its error, and the walk goes on.
func Files(root string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		absolute, err := filepath.Abs(root)
		if err != nil {
			yield(root, err)
			return
		}
		entries, _ := os.ReadDir(root) // the walk reports the error
		w := walker{yield: yield, entersInstalled: isInstalled(filepath.Base(absolute), entries)}
		w.walk(root, absolute, inheritedIgnores(absolute))
	}
}

type walker struct {
	yield func(string, error) bool
	// entersInstalled is set if the root is an installed tree, which whoever named it wants read in full.
	entersInstalled bool
}

func (w walker) walk(dir, absolute string, ignored ignores) bool {
	entries, err := os.ReadDir(dir)
	if !w.entersInstalled && isInstalled(filepath.Base(absolute), entries) {
		return true
	}
	if err != nil && !w.yield(dir, withoutPath(err)) {
		return false
	}
	ignored = ignored.withFileIn(absolute)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		full := filepath.Join(absolute, entry.Name())
		switch {
		case entry.Name() == ".git" || ignored.match(full, entry.IsDir()):
		case entry.IsDir():
			if !w.walk(path, full, ignored) {
				return false
			}
		case entry.Type().IsRegular():
			if !w.yield(path, nil) {
				return false
			}
		}
	}
	return true
}
