package world

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// GitOutput runs a command of git's that only reads, and reports whether what it prints holds for this world too.
func (w *World) GitOutput(dir string, args ...string) (string, bool) {
	if !w.KnowsGit() || !path.IsAbs(dir) || !locate.IsLiteral(dir) {
		return "", false
	}
	root, known := w.rootAbove(w.Actual(dir, true))
	if w.eachChange(root, func(spot) { known = false }); !known || w.repositories[root] != nil || w.base.statusOf(root).err != nil {
		return "", false
	}
	output, err := w.base.statusOf(root).ask(dir, args...)
	return output, err == nil
}

// CheckOut makes a work tree with the files that a revision has in the repository at source, or any files if those cannot be told.
func (e *Edit) CheckOut(dir, source, revision string) {
	e.Doubt()
	if may, _ := e.now.IsEmpty(dir); !may && e.now.Look(dir, true).Is(Present) {
		return
	}
	e.Plant(below(dir, ".git"), Folder)
	if e.now.KnowsGit() && path.IsAbs(source) && locate.IsLiteral(source) && e.now.repositories[source] == nil {
		if names, err := e.now.askLightly(source, "ls-tree", "-r", "-z", "--name-only", "--full-tree", "--end-of-options", revision); err == nil {
			for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }) {
				e.Plant(path.Join(dir, glob.Quote(name)), File)
			}
			return
		}
	}
	e.traceTouch(below(e.now.Actual(dir, true), locate.KeyOfAnyFile))
	e.now = e.now.Disturb(dir)
}

// Merge is Integrate for a revision that is brought into the branch. Where a footprint is kept, that has the files which it changes.
func (r *Repository) Merge(revision string) {
	target, err := r.commitNamed(revision)
	if !r.edit.now.lists || err != nil || target == nil || target.id == "" || r.books.head.id == "" || r.books.refsUnknown {
		r.Integrate()
		return
	}
	common, baseErr := r.ask(r.root, "merge-base", r.books.head.id, target.id)
	changed, err := r.difference(strings.TrimSpace(common), target.id)
	if baseErr != nil || err != nil {
		r.Integrate()
		return
	}
	for _, file := range slices.Sorted(maps.Keys(changed)) {
		r.setFile(file, changed[file])
	}
	r.edit.Unlisted(r.Integrate)
}
