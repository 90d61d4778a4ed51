package world

import (
	"path"
	"slices"
	"strings"
)

// A World is the files as they are on one set of ways through the source. It is
// immutable, and a change that changes nothing returns the same pointer.
type World struct {
	*run
	// local is the tree under /. others has the paths that start elsewhere: on
	// another machine, or with an unknown value. It holds only notes.
	local, others *node
	// repositories are those that the source has changed, by their roots.
	repositories map[string]*books
	likelihood   likelihood
	// skippedGit is set once a step of git has not been followed.
	skippedGit bool
	// retimed is set once the source may have set the times of a file that it has not changed otherwise.
	retimed bool
}

// likelihood says whether the disk bears out the exit statuses that have led to a world.
// In a join, the likelier world stands for both.
type likelihood uint8

const (
	expected   likelihood = iota
	unexpected            // a program has failed, although the disk shows no reason
	impossible            // a program has succeeded, although the disk shows that it cannot
)

// New returns the world before the source runs. base is nil if no disk is looked at.
//
// Following a step of git takes a git status, and seldom decides anything. With
// skipsGit such steps only leave the world stale, and a stake after one has to
// come from a second run without it; see [World.SkippedGit].
func New(base *Base, skipsGit bool, spend func(steps int)) *World {
	return &World{run: &run{base: base, skipsGit: skipsGit, spend: spend}}
}

// KnowsGit reports whether git can be asked.
func (w *World) KnowsGit() bool { return w.base != nil && w.base.Git != nil }

// SkippedGit reports whether a step of git on the way here was not followed.
func (w *World) SkippedGit() bool { return w.skippedGit }

// Impossible returns the world on a way that the disk rules out.
func (w *World) Impossible() *World { return w.asLikelyAs(impossible) }

// IsExpected reports whether the disk bears out the exit statuses on the way here.
func (w *World) IsExpected() bool { return w.likelihood == expected }

// Unexpected returns the world after a failure for which the disk shows no reason.
func (w *World) Unexpected() *World { return w.asLikelyAs(unexpected) }

func (w *World) asLikelyAs(l likelihood) *World {
	if w.likelihood >= l {
		return w
	}
	changed := *w
	changed.likelihood = l
	return &changed
}

func (w *World) rootOf(file string) *node {
	if path.IsAbs(file) {
		return w.local
	}
	return w.others
}

func (w *World) node(file string) *node {
	n := w.rootOf(file)
	if n == nil {
		return nil
	}
	for name := range namesOf(file) {
		if n = w.child(n, name); n == nil {
			break
		}
	}
	return n
}

func (w *World) withNode(file string, n *node) *World {
	w.spend(2)
	old := w.rootOf(file)
	root := w.graft(old, split(file), n)
	if root == old {
		return w
	}
	changed := *w
	if path.IsAbs(file) {
		changed.local = root
	} else {
		changed.others = root
	}
	return &changed
}

var wholeDisk = asOnDisk("/")

// A spot is a path with what lies there. Its things are never nil.
type spot struct {
	path   string
	things things
	node   *node
}

// at returns the spot of an absolute path that has no link above its last name.
func (w *World) at(file string) spot {
	n, names := w.local, split(file)
	ts, since := n.thingsOr(wholeDisk), 0
	for i := 0; i < len(names) && n != nil; i++ {
		if n = w.child(n, names[i]); n != nil && n.things != nil {
			ts, since = n.things, i+1
		}
	}
	if since < len(names) {
		ts = ts.below(strings.Join(names[since:], "/"))
	}
	w.spend(1 + len(names)/4)
	return spot{file, w.charged(ts), n}
}

func (w *World) into(dir spot, name string) spot {
	n := w.child(dir.node, name)
	if n != nil && n.things != nil {
		return spot{below(dir.path, name), w.charged(n.things), n}
	}
	return spot{below(dir.path, name), w.charged(dir.things).below(name), n}
}

// subtree returns the spot as a node that means the same wherever it is put.
func (s spot) subtree() *node {
	n := s.node.copy()
	n.things = s.things
	return n
}

func (w *World) kindOf(t thing) Kind {
	if t.kind != 0 {
		return t.kind
	}
	if kind := w.base.kind(t.origin.name); kind != Link || !w.base.isOwnWay(t.origin.name) {
		return kind
	}
	return Folder
}

func (w *World) kinds(ts things) (kinds Kind) {
	for _, t := range ts {
		kinds |= w.kindOf(t)
	}
	return kinds
}

// Join returns a world that covers both; w itself if other adds nothing.
func (w *World) Join(other *World) *World { return w.JoinSince(nil, other) }

// JoinSince is Join for a world that already covers seen, an earlier version of
// other. Without a base, it costs only as much as those two differ.
func (w *World) JoinSince(seen, other *World) *World {
	switch {
	case w == other || w.likelihood < other.likelihood:
		return w
	case w.likelihood > other.likelihood:
		return other
	case seen == nil:
		seen = &World{}
	}
	var inherited things
	if w.base != nil {
		inherited = wholeDisk
	}
	joined := *w
	joined.local = w.join(side{w.local, inherited}, side{other.local, inherited}, seen.local)
	joined.others = w.join(side{node: w.others}, side{node: other.others}, seen.others)
	joined.skippedGit, joined.retimed = w.skippedGit || other.skippedGit, w.retimed || other.retimed
	var sameBooks bool
	joined.repositories, sameBooks = w.joinRepositories(other)
	if joined.local == w.local && joined.others == w.others && joined.skippedGit == w.skippedGit &&
		joined.retimed == w.retimed && sameBooks {
		return w
	}
	return &joined
}

// Disturb returns the world after something unseen may have changed a path and what lies below it.
func (w *World) Disturb(file string) *World {
	return w.mapBelow(file, func(ts things) things { return ts.with(asStale) })
}

func (w *World) mapBelow(file string, change func(things) things) *World {
	s := w.at(file)
	n := w.mapThings(s.node, change)
	if top := change(s.things); (n == nil || n.things == nil) && !slices.Equal(top, s.things) {
		n = n.copy()
		n.things = top
	}
	return w.withNode(file, n)
}
