package scripts

import (
	"iter"
	"os"
	"path/filepath"
)

// Files yields the regular files under a folder in name order, without those
// that git ignores. It follows no links. A folder that cannot be read is
// yielded with its error, and the walk goes on.
func Files(root string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		absolute, err := filepath.Abs(root)
		if err != nil {
			yield(root, err)
			return
		}
		walk(root, absolute, inheritedIgnores(absolute), yield)
	}
}

func walk(dir, absolute string, ignored ignores, yield func(string, error) bool) bool {
	entries, err := os.ReadDir(dir)
	if err != nil && !yield(dir, withoutPath(err)) {
		return false
	}
	ignored = ignored.withFile(filepath.Join(absolute, ".gitignore"), absolute)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		full := filepath.Join(absolute, entry.Name())
		switch {
		case entry.Name() == ".git" || ignored.match(full, entry.IsDir()):
		case entry.IsDir():
			if !walk(path, full, ignored, yield) {
				return false
			}
		case entry.Type().IsRegular():
			if !yield(path, nil) {
				return false
			}
		}
	}
	return true
}
