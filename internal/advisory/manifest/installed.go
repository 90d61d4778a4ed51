package manifest

import (
	"io/fs"
	"slices"
)

// withoutInstalled keeps a pattern such as packages/** out of the folders that hold other people's packages.
type withoutInstalled struct{ fs.FS }

func (w withoutInstalled) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == "node_modules" || entry.Name() == ".git" }), err
}
