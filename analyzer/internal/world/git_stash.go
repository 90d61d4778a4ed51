package world

import (
	"maps"
	"slices"
	"strings"
)

var errUnknownStash error = untold("it is not known which stash is meant")

// A Stashing is what git stash push is asked for.
type Stashing struct {
	Paths []string
	// Takes says which files go besides the tracked ones.
	Takes     Adding
	KeepIndex bool
}

// Stash puts the changes away.
func (r *Repository) Stash(how Stashing) {
	spec, ok := r.pathspec(how.Paths)
	head := r.books.head
	if !ok || r.isConflicted() || head.id == "" && len(head.files) == 0 && r.head == "" {
		r.Integrate() // and nothing counts as saved
		return
	}
	part := r.scopeOf(spec)
	paths, wholes := r.differingIn(part)
	for _, whole := range wholes {
		if how.Takes == IgnoredToo {
			paths = append(paths, r.filesIn(whole)...)
		}
	}
	if how.Takes == OnlyTracked && !spec.eachMatches(r.trackedIn(part)) {
		r.refuse()
		return
	}
	made := r.changesIn(sortedSet(paths, spec.matches), how.Takes)
	if len(made.work)+len(made.index)+len(made.untracked) == 0 {
		return
	}
	r.books.stashes = slices.Insert(r.books.stashes, 0, made)
	for _, file := range slices.Sorted(maps.Keys(made.untracked)) {
		if content := made.untracked[file]; slices.Contains(content, nothing[0]) && !content.same(r.inTree(file)) {
			r.edit.put(r.edit.now.at(file), gone(), true)
			// Only one of the two has the file, so the stash must not pass for a copy that is in the same doubt.
			made.untracked[file] = content.union(r.edit.fresh(Absent))
		} else {
			r.setFile(file, nothing)
		}
	}
	for _, file := range sortedSet(slices.AppendSeq(slices.Collect(maps.Keys(made.work)), maps.Keys(made.index)), spec.matches) {
		content := r.in(head, file)
		if how.KeepIndex {
			content = r.inIndex(file)
		}
		r.setFile(file, content)
		r.setIndex(file, content)
	}
}

func (r *Repository) changesIn(paths []string, takes Adding) *stash {
	made := &stash{work: files{}, index: files{}, untracked: files{}, onto: r.books.head, root: r.root}
	ignored := r.ignoring(slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return takes != Untracked || r.isTracked(file) }))
	for _, file := range paths {
		committed, staged, working := r.in(made.onto, file), r.inIndex(file), r.inTree(file)
		if !staged.same(committed) {
			made.index[file] = staged
		}
		switch {
		case isSomething(staged) || isSomething(committed):
			if !working.same(committed) {
				made.work[file] = working
			}
		case takes == OnlyTracked || !isSomething(working):
		case ignored[file] == no:
			made.untracked[file] = working
		case ignored[file] == maybe:
			made.untracked[file] = working.union(nothing)
		}
	}
	return made
}

// StashUnknown stands for a use of git stash that loses nothing, but after which it is not known what the stashes are.
func (r *Repository) StashUnknown() {
	r.Integrate()
	r.books.stashesUnknown = true
}

// stashAt returns one by its number, counted from the newest; nil if there is none or that cannot be told.
func (r *Repository) stashAt(number int) *stash {
	if !r.loadStashes() {
		return nil
	}
	if number < 0 {
		r.giveUp(errUnknownStash)
		r.books.stashesUnknown = true
		return nil
	}
	if number >= len(r.books.stashes) {
		r.refuse()
		return nil
	}
	if err := r.books.stashes[number].load(r.status); err != nil {
		r.giveUp(err)
		return nil
	}
	return r.books.stashes[number]
}

func (r *Repository) loadStashes() bool {
	all, err := r.books.allStashes(r.status)
	if r.books.stashesUnknown {
		err = errUnknownStash
	}
	if err != nil {
		r.giveUp(err)
		return false
	}
	r.books.stashes, r.books.hasOldStashes = all, true
	return true
}

// Unstash brings a stash's changes back, also to the index if withIndex is set, and with drops set removes it.
// A negative number is one that is not known.
func (r *Repository) Unstash(number int, drops, withIndex bool) {
	s := r.stashAt(number)
	if s == nil {
		return
	}
	if s.root != r.root {
		s = s.movedTo(r.root)
	}
	if withIndex {
		r.edit.Doubt() // git applies the staged changes as a patch, which fails for small differences
	}
	merges, clashes := r.meets(s)
	for _, file := range slices.Sorted(maps.Keys(s.work)) {
		if content := s.work[file]; !clashes {
			if merges {
				content = content.union(r.inTree(file))
			}
			r.setFile(file, content)
			if !r.isTracked(file) {
				r.setIndex(file, content)
			}
		}
	}
	for file, content := range s.index {
		if withIndex && !clashes {
			r.setIndex(file, content)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(s.untracked)) {
		if working := r.inTree(file); isSomething(working) {
			r.refuse(working)
			clashes = true
		} else {
			r.setFile(file, s.untracked[file])
		}
	}
	switch {
	case merges && !clashes:
		r.edit.Doubt() // after a conflict the stash stays
		if drops {
			s.index.each(func(content things) { r.edit.dropped = append(r.edit.dropped, content) })
			r.books.stashes, r.books.stashesUnknown = slices.Delete(r.books.stashes, number, number+1), true
		}
	case drops && !clashes:
		r.DropStash(number)
	}
}

// meets reports whether a stash has to be merged with what was committed since, and whether git refuses it for an edit in its way.
func (r *Repository) meets(s *stash) (merges, clashes bool) {
	for _, file := range slices.Sorted(maps.Keys(s.work)) {
		if staged, working := r.inIndex(file), r.inTree(file); !working.same(staged) && isSomething(working) {
			r.refuse(staged, working)
			clashes = true
		} else if s.onto == nil || !staged.same(r.in(s.onto, file)) {
			merges = true
		}
	}
	return merges, clashes
}

// DropStash removes one. A negative number is one that is not known.
func (r *Repository) DropStash(number int) {
	if s := r.stashAt(number); s != nil {
		s.each(func(content things) { r.edit.dropped = append(r.edit.dropped, content) })
		r.books.stashes = slices.Delete(r.books.stashes, number, number+1)
	}
}

// ClearStashes removes them all.
func (r *Repository) ClearStashes() {
	for r.loadStashes() && len(r.books.stashes) > 0 && r.edit.err == nil {
		r.DropStash(0)
	}
}

// movedTo returns a stash as another work tree of its repository sees it, which may be at any commit.
func (s *stash) movedTo(root string) *stash {
	moved := func(own files) files {
		here := files{}
		for file, content := range own {
			here[root+strings.TrimPrefix(file, s.root)] = content
		}
		return here
	}
	return &stash{root: root, work: moved(s.work), index: moved(s.index), untracked: moved(s.untracked)}
}
