package world

import (
	"maps"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// WorkTreesEndingIn returns the work trees of a repository on the disk whose paths end in some names, and whether git has told them.
// Of several, it leaves out those that the source has removed.
func (w *World) WorkTreesEndingIn(root, names string) (trees []string, told bool) {
	list, err := w.askLightly(root, "worktree", "list", "--porcelain")
	for line := range strings.SplitSeq(list, "\n") {
		if tree, isTree := strings.CutPrefix(line, "worktree "); isTree && strings.HasSuffix(tree, "/"+names) {
			trees = append(trees, glob.Unquote(w.base.underOwnName(glob.Quote(tree))))
		}
	}
	if len(trees) > 1 {
		trees = slices.DeleteFunc(trees, func(tree string) bool {
			return w.Look(glob.Quote(tree), true).Kinds == Absent && !w.WasAbsent(glob.Quote(tree))
		})
	}
	return trees, err == nil
}

// RemoveWorkTree deletes the linked work tree that git runs in. Unless it is forced, it refuses if that holds work that is not ignored.
func (r *Repository) RemoveWorkTree(force bool) {
	if r.dir != r.root || r.base.kind(below(r.root, ".git")) != File {
		r.Unknown()
		return
	}
	paths, _ := r.differing()
	ignored := r.ignoring(slices.DeleteFunc(slices.Clone(paths), r.isTracked))
	for _, file := range paths {
		committed, staged, working := r.in(r.books.head, file), r.inIndex(file), r.inTree(file)
		if !force && ignored[file] == no && (!staged.same(committed) || !working.same(staged)) {
			r.refuse(committed, staged, working)
			return
		}
	}
	for _, file := range paths {
		r.setIndex(file, nothing)
	}
	r.edit.replace(r.edit.now.at(r.root), gone(), false)
}

// ForgetWorkTree drops the index of a linked work tree whose folder the source has deleted, and reports whether there is one.
func (e *Edit) ForgetWorkTree(dir Operand) bool {
	w := e.now
	if w.skipsGit || !w.KnowsGit() || !locate.IsLiteral(dir.Path) || w.Look(dir.Path, true).Kinds != Absent ||
		w.base.kind(below(dir.Path, ".git")) != File || w.base.statusOf(dir.Path, dir.Path).err != nil {
		return false
	}
	e.byGit = true
	e.Doubt() // git fails if it has removed the work tree itself
	e.follow(dir.Path, dir, false, nil, func(r *Repository) {
		for _, file := range slices.Concat(slices.Sorted(maps.Keys(r.whole().changes)), slices.Sorted(maps.Keys(r.books.index))) {
			r.setIndex(file, nothing)
		}
	})
	return true
}
