package manifest

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// members reads the manifests, named as the current one is, in the folders that some patterns match.
func (r *reader) members(patterns []string) error {
	name := filepath.Base(r.file)
	var wanted, excluded []string
	for _, pattern := range patterns {
		if rest, excludes := strings.CutPrefix(pattern, "!"); excludes {
			excluded = append(excluded, path.Join(rest, name))
		} else {
			wanted = append(wanted, path.Join(pattern, name))
		}
	}
	for _, pattern := range wanted {
		// A member can lie outside the folder, where no path of an fs.FS leads.
		base, rest := doublestar.SplitPattern(pattern)
		found, err := doublestar.Glob(withoutInstalled{os.DirFS(r.beside(base))}, rest, doublestar.WithNoFollow())
		if err != nil {
			return fmt.Errorf("the workspace %q: %w", path.Dir(pattern), err)
		}
		for _, member := range found {
			member = path.Join(base, member)
			if !slices.ContainsFunc(excluded, func(other string) bool { return doublestar.MatchUnvalidated(other, member) }) {
				r.read(r.beside(member))
			}
		}
	}
	return nil
}

// withoutInstalled keeps a pattern such as packages/** out of the folders that hold other people's packages.
type withoutInstalled struct{ fs.FS }

func (w withoutInstalled) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == "node_modules" || entry.Name() == ".git" }), err
}

// Stat keeps fs.Stat from opening the file, which for a named pipe would wait for ever.
func (w withoutInstalled) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.FS, name) }
