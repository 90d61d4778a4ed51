package world

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// UnknownRevision stands for one that only run time can tell.
const UnknownRevision = "\x00"

var errUnknownCommit error = untold("it is not known which files the commit has")

// commitNamed returns the commit that a revision names; nil if there is none, and an error if that cannot be told.
func (r *Repository) commitNamed(revision string) (*commit, error) {
	name, steps := revision, ""
	if at := strings.IndexAny(revision, "~^"); at >= 0 {
		name, steps = revision[:at], revision[at:]
	}
	c := r.books.branches[name]
	if name == "HEAD" || name == "@" || name == r.books.branch {
		c = r.books.head
	}
	switch {
	case c == r.books.head && steps == "":
		return c, nil
	case name == UnknownRevision || r.books.refsUnknown && c != nil:
		return nil, errUnknownCommit
	case c == nil && (name == "-" || strings.Contains(name, "@{")) && (len(r.books.branches) > 0 || r.books.branch != r.branch):
		return nil, errUnknownCommit // it counts from a branch or a reflog that has moved
	case name == "-":
		return r.commitOnDisk("@{-1}" + steps)
	case c == nil:
		return r.commitOnDisk(revision)
	}
	for c != nil && c.id == "" && steps != "" {
		c, steps = c.parent, oneStepLess(steps)
	}
	switch {
	case c == nil || steps == UnknownRevision:
		return nil, errUnknownCommit
	case steps == "":
		return c, nil
	default:
		return r.commitOnDisk(c.id + steps)
	}
}

// oneStepLess turns ~3 into ~2, and ^^ into ^.
func oneStepLess(steps string) string {
	rest := strings.TrimLeft(steps[1:], "0123456789")
	count, err := strconv.Atoi(cmp.Or(steps[1:len(steps)-len(rest)], "1"))
	switch {
	case err != nil || count == 0 || count > 1 && steps[0] != '~' || strings.IndexAny(rest+"~", "~^") != 0:
		return UnknownRevision
	case count > 1:
		return "~" + strconv.Itoa(count-1) + rest
	default:
		return rest
	}
}

func (r *Repository) commitOnDisk(revision string) (*commit, error) {
	id, err := r.resolve(revision)
	if id == "" {
		return nil, err
	}
	if r.head == "" {
		return nil, errUnknownCommit
	}
	differing, err := r.difference(r.head, id)
	return &commit{files: differing, id: id}, err
}

// Names reports whether a word may be a revision.
func (r *Repository) Names(word string) bool {
	c, err := r.commitOrRemoteBranch(word)
	return c != nil || err != nil
}

// commitOrRemoteBranch also finds the remote's branch that git checkout would make a local one of.
func (r *Repository) commitOrRemoteBranch(word string) (*commit, error) {
	c, err := r.commitNamed(word)
	if c == nil && err == nil {
		id, err := r.ask(r.root, "for-each-ref", "--count=1", "--format=%(objectname)", "refs/remotes/*/"+word)
		if id == "" {
			return nil, err
		}
		return r.commitOnDisk(strings.TrimSpace(id))
	}
	return c, err
}

func (r *Repository) moveHead(c *commit) {
	if r.books.head = c; r.books.branch != "" {
		r.books.branches[r.books.branch] = c
	}
}

// Branch makes or moves one without checking it out.
func (r *Repository) Branch(name, revision string) {
	if c, _ := r.commitNamed(revision); c != nil {
		r.books.branches[name] = c
	} else {
		r.books.refsUnknown = true
	}
}

// ResetMode is how much git reset changes besides the branch.
type ResetMode uint8

// The modes.
const (
	Soft  ResetMode = iota
	Mixed           // the index
	Hard            // the index and the work tree
)

// Reset moves the branch to a revision.
func (r *Repository) Reset(revision string, mode ResetMode) {
	target := r.target(r.commitNamed, revision, mode == Hard)
	switch mode {
	case Hard:
		r.overwriteWith(target)
	case Mixed:
		paths, _ := r.differing(target)
		for _, file := range paths {
			r.setIndex(file, r.in(target, file))
		}
	case Soft:
	}
	r.moveHead(target)
}

// ReadTree is a hard reset that leaves the branch where it is.
func (r *Repository) ReadTree(revision string) {
	r.overwriteWith(r.target(r.commitNamed, revision, true))
}

// Knows reports whether each of some pathspecs matches a tracked file.
func (r *Repository) Knows(args []string) bool {
	spec, ok := r.pathspec(args)
	return ok && r.knows(spec)
}

func (r *Repository) knows(spec pathspec) bool {
	part := r.scopeOf(spec)
	return spec.eachMatches(r.trackedIn(part), slices.Collect(maps.Keys(r.viewOf(part...).changes)))
}

// target returns the commit to go to. One that is not known, such as a branch that is yet to
// be fetched, counts as the current one. Forced, it may then replace any untracked file.
func (r *Repository) target(find func(string) (*commit, error), revision string, forced bool) *commit {
	c, err := find(revision)
	if c != nil && err == nil {
		return c
	}
	if r.onlySupposed = err == nil && !r.edit.now.at(below(r.root, ".git")).things.isStale(); r.onlySupposed {
		return r.books.head
	}
	r.Integrate()
	if forced {
		paths, _ := r.differing()
		paths = slices.DeleteFunc(paths, r.isTracked)
		ignored := r.ignoring(paths)
		for _, file := range paths {
			if ignored[file] != yes {
				r.edit.replace(r.edit.now.at(file), &node{things: committed(revision)}, true)
			}
		}
	}
	return &commit{files: r.books.head.files}
}

// overwriteWith makes the index and the tracked files those of a commit, whatever is in the way.
func (r *Repository) overwriteWith(target *commit) {
	paths, _ := r.differing(target)
	for _, removes := range [...]bool{true, false} {
		for _, file := range paths {
			content, staged := r.in(target, file), r.inIndex(file)
			if isSomething(content) == removes || removes && !isSomething(staged) {
				continue
			}
			// Where the commit or the index is in doubt, git may also leave the file alone.
			if slices.Contains(content, nothing[0]) && slices.Contains(staged, nothing[0]) {
				r.setFile(file, content.union(r.inTree(file)))
			} else {
				r.setFile(file, content)
			}
			r.setIndex(file, content)
		}
	}
}

// A Switch is what git switch, or git checkout of a revision, is asked for.
type Switch struct {
	Revision string
	// NewBranch is made at the revision. Resets is set when it may exist already.
	NewBranch             string
	Resets, Force, Detach bool
	// SparesUntracked makes a forced switch refuse to replace an untracked file.
	SparesUntracked bool
}

// Switch checks out a revision. Unless it is forced, it refuses to replace uncommitted work, but not ignored files.
func (r *Repository) Switch(how Switch) {
	if how.Revision == "-" {
		how.Revision = cmp.Or(r.books.previous, "-")
	}
	if how.NewBranch != "" && !how.Resets {
		if existing, _ := r.commitNamed(how.NewBranch); existing != nil {
			r.refuse()
			return
		}
	}
	target := r.target(r.commitOrRemoteBranch, how.Revision, how.Force)
	if how.Force {
		r.onlySupposed = r.onlySupposed || how.SparesUntracked && r.blocking(slices.DeleteFunc(slices.Collect(maps.Keys(target.files)),
			func(file string) bool { return !isSomething(target.files[file]) })) != ""
		r.overwriteWith(target)
	} else if !r.carryOver(target) {
		return
	}
	if r.edit.now.lists {
		r.books.previous = r.books.branch
	}
	if branch := r.books.branch; branch != "" {
		r.books.branches[branch] = r.books.head
	}
	switch {
	case how.NewBranch != "":
		r.books.branch = how.NewBranch
	case how.Detach || strings.ContainsAny(how.Revision, "~^") || strings.HasPrefix(how.Revision, "origin/"):
		r.books.branch = ""
	case how.Revision != "HEAD":
		r.books.branch = how.Revision
	}
	r.moveHead(target)
}

// carryOver changes the files in which a commit differs from the current one, and reports whether git does.
func (r *Repository) carryOver(target *commit) bool {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(target.files)), maps.Keys(r.books.head.files))
	paths = sortedSet(paths, func(file string) bool {
		content := r.in(target, file)
		return !content.same(r.in(r.books.head, file)) && !content.same(r.inIndex(file))
	})
	for _, file := range paths {
		committed, staged, working := r.in(r.books.head, file), r.inIndex(file), r.inTree(file)
		if !staged.same(committed) || isSomething(staged) && isSomething(working) && !working.same(staged) {
			if r.refuse(committed, staged, working); r.edit.status == Fails || len(staged)+len(working) == 2 {
				r.edit.now = r.edit.now.Disturb(file)
				return false
			}
		}
	}
	if file := r.blocking(paths); file != "" {
		r.refuse(r.inTree(file))
		return false
	}
	for _, file := range paths {
		r.setFile(file, r.in(target, file))
		r.setIndex(file, r.in(target, file))
	}
	return true
}

// blocking returns a file that is neither tracked nor ignored and lies where one of some files is to go; "" if there is none.
func (r *Repository) blocking(paths []string) string {
	var inTheWay []string
	for _, file := range paths {
		if !r.isTracked(file) {
			inTheWay = append(inTheWay, r.obstacles(file)...)
		}
	}
	slices.Sort(inTheWay)
	ignored := r.ignoring(inTheWay)
	if at := slices.IndexFunc(inTheWay, func(file string) bool { return ignored[file] == no }); at >= 0 {
		return inTheWay[at]
	}
	return ""
}

// obstacles returns the untracked files that lie where a file is to go: at its path, below it, or in the place of a folder above it.
func (r *Repository) obstacles(file string) []string {
	found := r.filesIn(file)
	for dir := path.Dir(file); len(dir) > len(r.root); dir = path.Dir(dir) {
		found = append(found, dir)
	}
	return slices.DeleteFunc(found, func(other string) bool { return r.isTracked(other) || slices.Contains(r.inTree(other), nothing[0]) })
}

// A Restore is what git restore, or git checkout of paths, is asked for.
type Restore struct {
	Paths []string
	// Source is a revision; empty for the index.
	Source          string
	Index, WorkTree bool
	// Overlay keeps the tracked files that the source lacks.
	Overlay bool
	// SkipsUnmerged leaves the files in conflict to the caller.
	SkipsUnmerged bool
}

// Restore sets files to their versions in the index or a revision.
func (r *Repository) Restore(how Restore) {
	spec, ok := r.pathspec(how.Paths)
	if !ok {
		r.Unknown()
		return
	}
	version, source := r.inIndex, r.books.head
	if how.Source != "" {
		source = r.target(r.commitNamed, how.Source, false)
		version = func(file string) things { return r.in(source, file) }
	}
	part := r.scopeOf(spec)
	paths, _ := r.differingIn(part, source)
	paths = slices.DeleteFunc(paths, func(file string) bool { return !spec.matches(file) })
	if how.Source != "" && source.id == "" && source.parent == nil && source != r.books.head {
		r.restoreUnknown(paths, how)
		return
	}
	isTaken := func(file string) bool { return isSomething(version(file)) || !how.Overlay && r.isTracked(file) }
	if !spec.eachMatches(sortedSet(slices.Concat(paths, r.trackedIn(part)), isTaken)) {
		r.refuse()
		return
	}
	for _, file := range sortedSet(paths, isTaken) {
		content := version(file)
		if how.WorkTree && (!how.SkipsUnmerged || !r.isUnmerged(file)) {
			r.setFile(file, content)
		}
		if how.Index {
			r.setIndex(file, content)
		}
	}
}

// restoreUnknown is Restore from a revision that may have any of the files.
func (r *Repository) restoreUnknown(paths []string, how Restore) {
	ignored := r.ignoring(slices.DeleteFunc(slices.Clone(paths), r.isTracked))
	for _, file := range paths {
		if how.WorkTree && ignored[file] != yes {
			r.setFile(file, r.inTree(file).union(committed(how.Source)))
		}
		if how.Index {
			r.setIndex(file, r.inIndex(file).union(committed(how.Source)))
		}
	}
}
