package world

import (
	"maps"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

// Unmerged returns the files that were in conflict at the start, and that some pathspecs match in a folder.
func (w *World) Unmerged(dir string, args []string) []string {
	root := w.WorkTreeOf(dir)
	if root == "" {
		return nil
	}
	r := Repository{status: w.base.statusOf(root), dir: w.Actual(glob.Quote(dir), true)}
	spec, ok := r.pathspec(args)
	if !ok {
		spec = pathspec{}
	}
	changes := r.viewOf(r.scopeOf(spec)...).changes
	return sortedSet(slices.Collect(maps.Keys(changes)), func(file string) bool { return changes[file].unmerged && spec.matches(file) })
}

func (r *Repository) isUnmerged(file string) bool {
	c, _ := r.changeAt(file)
	return c.unmerged && r.books.index[file] == nil
}
