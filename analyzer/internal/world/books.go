package world

import (
	"cmp"
	"maps"
	"slices"
)

// books are a repository's index, commits and stashes once the source has
// changed them. They hold only what differs from its status, and are not
// changed once a world has them.
type books struct {
	index files
	head  *commit
	// branch is the one that is checked out, and branches are those that the source has made or moved.
	branch   string
	branches map[string]*commit
	// previous is the branch that the source has left last; empty if that is not known.
	previous string
	// commits are those that the source has made. The reflog keeps each.
	commits []*commit
	// refsUnknown is set when it cannot be told which commit a name stands for.
	refsUnknown bool
	stashList
}

// A stashList is kept in the books of the main work tree, for those linked to it too.
type stashList struct {
	// stashes are newest first. Those from before the source are added once one is needed.
	stashes       []*stash
	hasOldStashes bool
	// stashesUnknown is set when it cannot be told which one a number stands for.
	stashesUnknown bool
}

func (l stashList) usesStashes() bool {
	return len(l.stashes) > 0 || l.hasOldStashes || l.stashesUnknown
}

// files are versions of files, by their paths in the work tree.
type files map[string]things

func (f files) each(visit func(things)) {
	for _, content := range f {
		visit(content)
	}
}

func (f files) equal(other files) bool { return maps.EqualFunc(f, other, things.same) }

// union returns files that may be either; f itself if other adds nothing. A path that one lacks has its usual version there.
func (f files) union(other files, usual func(file string) things) files {
	joined := files{}
	for _, either := range []files{f, other} {
		for file := range either {
			joined[file] = f.at(file, usual).union(other.at(file, usual))
		}
	}
	if joined.equal(f) {
		return f
	}
	return joined
}

func (f files) at(file string, usual func(file string) things) things {
	if content := f[file]; content != nil {
		return content
	}
	return usual(file)
}

// A commit has the files of the one that was checked out before the source ran, but for those that it lists.
type commit struct {
	files files
	// id is empty for one that the source has made, which has a parent instead.
	id     string
	parent *commit
}

func (c *commit) equal(other *commit) bool {
	return c == other || c.id == other.id && c.files.equal(other.files)
}

// A stash has the versions that differed from its commit's.
type stash struct {
	work, index, untracked files
	// onto is the commit that it was made on, and id is set for a stash from before the source.
	onto *commit
	id   string
	// root is the work tree that its paths lie in.
	root string
}

func (s *stash) each(visit func(things)) {
	s.work.each(visit)
	s.index.each(visit)
	s.untracked.each(visit)
}

// load asks git for the files of a stash from before the source.
func (s *stash) load(repo *status) error {
	if s.id == "" || s.work != nil {
		return nil
	}
	work, err := repo.difference(s.id+"^1", s.id)
	onto, ontoErr := repo.difference(repo.head, s.id+"^1")
	third, thirdErr := repo.resolve(s.id + "^3")
	if err = cmp.Or(err, ontoErr, thirdErr); third != "" && err == nil {
		s.untracked, err = repo.difference("", third)
	}
	if err != nil {
		return err
	}
	s.work, s.onto, s.root = work, &commit{files: onto}, repo.root
	for _, part := range []files{s.work, s.untracked} {
		for file, content := range part {
			if !content.same(nothing) {
				part[file] = things{{kind: File, origin: origin{inStash, below(repo.mainRoot, ".git") + "\x00" + s.id + file}}}
			}
		}
	}
	return nil
}

func newBooks(s *status) *books { return &books{head: &commit{id: s.head}, branch: s.branch} }

func (b *books) clone() *books {
	cloned := *b
	cloned.index, cloned.branches = maps.Collect(maps.All(b.index)), maps.Collect(maps.All(b.branches))
	cloned.commits, cloned.stashes = slices.Clip(b.commits), slices.Clone(b.stashes)
	return &cloned
}

// allStashes returns the source's own stashes and then those from before.
func (b *books) allStashes(s *status) ([]*stash, error) {
	if b.hasOldStashes {
		return b.stashes, nil
	}
	ids, err := s.stashes()
	all := slices.Clip(b.stashes)
	for _, id := range ids {
		all = append(all, &stash{id: id})
	}
	return all, err
}

// eachSaved visits what the source's commits and the remaining stashes hold.
func (b *books) eachSaved(visit func(things)) {
	for _, c := range b.commits {
		c.files.each(visit)
	}
	for _, s := range b.stashes {
		s.each(visit)
	}
}

// eachIndexed visits the versions in the index that may be in no commit.
func (b *books) eachIndexed(s *status, visit func(things)) {
	b.index.each(visit)
	for file, c := range s.whole().changes {
		if c.staged != '.' && b.index[file] == nil {
			visit(s.inIndex(file))
		}
	}
}

// join returns b itself if other adds nothing. Only what both have saved counts as saved.
func (b *books) join(other *books, s *status) *books {
	joined := *b
	joined.index = b.index.union(other.index, s.inIndex)
	if !b.head.equal(other.head) || b.branch != other.branch || !maps.EqualFunc(b.branches, other.branches, (*commit).equal) {
		joined.head, joined.refsUnknown = &commit{files: b.head.files.union(other.head.files, s.inHead)}, true
	}
	if b.previous != other.previous {
		joined.previous = ""
	}
	joined.commits = slices.DeleteFunc(slices.Clone(b.commits), func(c *commit) bool { return !slices.ContainsFunc(other.commits, c.equal) })
	sameStash := func(x, y *stash) bool {
		return x == y || x.id == y.id && x.work.equal(y.work) && x.untracked.equal(y.untracked)
	}
	if !slices.EqualFunc(b.stashes, other.stashes, sameStash) {
		joined.stashes, joined.stashesUnknown = nil, true
	}
	joined.refsUnknown = joined.refsUnknown || other.refsUnknown
	joined.stashesUnknown = joined.stashesUnknown || other.stashesUnknown
	if joined.index.equal(b.index) && joined.head.files.equal(b.head.files) && len(joined.commits) == len(b.commits) &&
		joined.previous == b.previous &&
		len(joined.stashes) == len(b.stashes) && joined.refsUnknown == b.refsUnknown && joined.stashesUnknown == b.stashesUnknown {
		return b
	}
	return &joined
}

func (w *World) joinRepositories(other *World) (joined map[string]*books, same bool) {
	joined, same = w.repositories, true
	for _, either := range [...]*World{w, other} {
		for root := range either.repositories {
			mine, theirs := w.repositories[root], other.repositories[root]
			if mine == theirs {
				continue
			}
			s := w.base.statusOf(root)
			mine = cmp.Or(mine, newBooks(s))
			w.spend(len(mine.index) / 4)
			if both := mine.join(cmp.Or(theirs, newBooks(s)), s); both != mine {
				joined, same = maps.Collect(maps.All(joined)), false
				joined[root] = both
			}
		}
	}
	return joined, same
}
