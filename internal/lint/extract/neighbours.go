package extract

import (
	"os"
	"path/filepath"
	"slices"
)

func holdsAny(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}

// folderAbove returns the nearest folder that holds one of some names, from an absolute one up to the top of its repository.
func folderAbove(dir string, names ...string) (string, bool) {
	for !holdsAny(dir, names...) {
		if holdsAny(dir, ".git") || dir == filepath.Dir(dir) {
			return "", false
		}
		dir = filepath.Dir(dir)
	}
	return dir, true
}
