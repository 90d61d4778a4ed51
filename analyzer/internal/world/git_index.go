package world

import (
	"maps"
	"slices"
)

// Adding says which files git add takes besides the tracked ones.
type Adding uint8

// The ways to add.
const (
	OnlyTracked Adding = iota
	Untracked
	IgnoredToo
)

// Add stages the working files.
func (r *Repository) Add(args []string, how Adding) {
	spec, ok := r.pathspec(args)
	if !ok {
		r.Unknown()
		return
	}
	paths, wholes := r.differing()
	for _, whole := range wholes {
		if how == IgnoredToo && (spec.matches(whole) || spec.reachesInto(whole)) {
			paths = append(paths, r.filesIn(whole)...)
		}
	}
	isThere := func(p pathPattern) bool {
		return r.edit.now.kinds(r.edit.now.at(p.literal).things) != Absent || pathspec{includes: []pathPattern{p}}.eachMatches(r.known(paths))
	}
	if slices.ContainsFunc(spec.includes, func(p pathPattern) bool { return !isThere(p) }) {
		r.refuse()
		return
	}
	paths = slices.DeleteFunc(paths, func(file string) bool { return !spec.matches(file) })
	ignored := r.ignoring(slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return r.isTracked(file) || how != Untracked }))
	for _, file := range paths {
		switch content := r.inTree(file); {
		case r.isTracked(file) || how != OnlyTracked && ignored[file] == no:
			r.setIndex(file, content)
		case ignored[file] == maybe:
			r.setIndex(file, content.union(nothing))
		}
	}
	// git adds the rest, and then complains of a path that was named although it is ignored.
	for _, p := range spec.includes {
		if how == Untracked && !r.isTracked(p.literal) && (ignored[p.literal] == yes || r.isIgnored(p.literal)) {
			r.refuse()
		}
	}
}

// known returns those of some paths, and of all the tracked ones, that the index or the work tree has.
func (r *Repository) known(paths []string) []string {
	there := slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return !isSomething(r.inTree(file)) })
	return append(there, r.allTracked()...)
}

// allTracked returns the paths in the index, in no order.
func (r *Repository) allTracked() []string { return r.trackedIn(scope{r.root}) }

// trackedIn returns at least those that a scope holds.
func (r *Repository) trackedIn(part scope) []string {
	tracked := r.viewOf(part...).tracked
	if len(r.books.index) == 0 {
		return slices.Clip(tracked)
	}
	all := slices.AppendSeq(slices.Clone(tracked), maps.Keys(r.books.index))
	return slices.DeleteFunc(all, func(file string) bool { return r.books.index[file] != nil && !r.isTracked(file) })
}

// A Commit is what git commit is asked for.
type Commit struct {
	// All stages the tracked files first. Paths commits only those, as they are in the work tree.
	All   bool
	Paths []string
	// Amend and AllowEmpty each let it succeed without a change.
	Amend, AllowEmpty bool
}

// Commit records the index.
func (r *Repository) Commit(how Commit) {
	spec, ok := r.pathspec(how.Paths)
	switch {
	case !ok || r.whole().conflicted:
		r.edit.Doubt() // and nothing counts as saved
		return
	case !r.knows(spec):
		r.refuse()
		return
	case r.mayRefuseCommit():
		r.edit.Doubt()
	}
	made := &commit{files: maps.Collect(maps.All(r.books.head.files)), parent: r.books.head}
	paths, _ := r.differing()
	var staged files
	changed := false
	for _, file := range paths {
		content := r.inIndex(file)
		if !spec.matches(file) {
			continue
		}
		if (how.All || len(how.Paths) > 0) && r.isTracked(file) {
			content = r.inTree(file)
			remember((*map[string]things)(&staged), file, content)
		}
		if !content.same(r.in(r.books.head, file)) {
			made.files[file], changed = content, true
		}
	}
	if !changed && !how.Amend && !how.AllowEmpty {
		r.refuse()
		return
	}
	for file, content := range staged {
		r.setIndex(file, content)
	}
	if how.Amend {
		made.parent, _ = r.commitNamed("HEAD~")
	}
	r.books.commits = append(r.books.commits, made)
	r.moveHead(made)
}

// Unstage sets paths in the index to a revision's versions.
func (r *Repository) Unstage(revision string, args []string) {
	spec, ok := r.pathspec(args)
	source, err := r.commitNamed(revision)
	if !ok || source == nil || err != nil {
		r.Unknown()
		return
	}
	paths, _ := r.differing(source)
	for _, file := range paths {
		if spec.matches(file) {
			r.setIndex(file, r.in(source, file))
		}
	}
}

// A GitRemoval is what git rm is asked for.
type GitRemoval struct{ Force, Cached, Recursive, IgnoreUnmatched bool }

// Remove takes tracked files out of the index and the work tree. Unless it is forced, it refuses to lose a change.
func (r *Repository) Remove(args []string, how GitRemoval) {
	spec, ok := r.pathspec(args)
	if !ok || len(args) == 0 {
		r.Unknown()
		return
	}
	paths := sortedSet(slices.Clone(r.trackedIn(r.scopeOf(spec))), spec.matches)
	namesFolder := func(p pathPattern) bool {
		return p.glob == "" && !r.isTracked(p.literal) && slices.ContainsFunc(paths, p.matches)
	}
	if !how.IgnoreUnmatched && !spec.eachMatches(paths) || !how.Recursive && slices.ContainsFunc(spec.includes, namesFolder) {
		r.refuse()
		return
	}
	for _, file := range paths {
		committed, staged, working := r.in(r.books.head, file), r.inIndex(file), r.inTree(file)
		isStaged, isEdited := !staged.same(committed), !working.same(staged)
		if !how.Force && isSomething(working) && (isStaged && isEdited || !how.Cached && (isStaged || isEdited)) {
			r.refuse(committed, staged, working)
			return
		}
	}
	for _, file := range paths {
		if r.isSubmodule(file) && how.Force && !how.Cached {
			r.edit.replace(r.edit.now.at(file), gone(), false)
		} else if !how.Cached {
			r.setFile(file, nothing)
		}
		r.setIndex(file, nothing)
	}
}

// Move renames tracked files, or folders that hold some.
func (r *Repository) Move(t Transfer) {
	e := r.edit
	type renaming struct{ source, dest match }
	var renamings []renaming
	tracked := r.allTracked()
	for _, op := range t.Sources {
		sources := e.matches(op, false)
		for _, source := range sources {
			dests := e.landings(&t, source, len(t.Sources) > 1 || len(sources) > 1)
			if len(dests) != 1 || dests[0].maybe || source.maybe {
				t.Partial = true
				e.Transfer(t)
				r.Unknown()
				return
			}
			if !within(dests[0].path, r.root) {
				r.refuse()
				return
			}
			there, moved := e.now.kinds(dests[0].things), e.now.kinds(source.things)
			if moved == Absent || !slices.ContainsFunc(tracked, pathPattern{literal: source.path}.matches) ||
				there != Absent && (t.KeepsExisting || moved == Folder || there == Folder) {
				r.refuse(source.things, dests[0].things)
				return
			}
			renamings = append(renamings, renaming{source, dests[0]})
		}
	}
	if len(renamings) == 0 {
		r.refuse()
	}
	t.KeepsExisting = false
	for _, next := range renamings {
		if e.transfer(&t, next.source, next.dest); e.status == Fails {
			return
		}
		for _, file := range tracked {
			if within(file, next.source.path) && r.isTracked(file) {
				r.setIndex(next.dest.path+file[len(next.source.path):], r.inIndex(file))
				r.setIndex(file, nothing)
			}
		}
	}
}
