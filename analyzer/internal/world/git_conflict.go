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
	isTaken := func(file string) bool { return r.changes[file].unmerged && (!ok || spec.matches(file)) }
	return sortedSet(slices.Collect(maps.Keys(r.changes)), isTaken)
}

func (r *Repository) isUnmerged(file string) bool {
	return r.changes[file].unmerged && r.books.index[file] == nil
}
