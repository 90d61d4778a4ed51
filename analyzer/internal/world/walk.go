package world

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// A Found is a file that a walk has come to.
type Found struct {
	Path  string
	Kinds Kind
	// Depth is 0 for the start.
	Depth int
	// Stale is set when unseen code may have changed it.
	Stale bool
	// Skipped is set for a folder that the walk will not enter, since it holds nothing but a tool's files.
	Skipped bool
}

// Links says which symbolic links a walk follows.
type Links uint8

// The choices.
const (
	NoLinks Links = iota
	FirstLink
	AllLinks
)

const (
	// maxWalkedElsewhere bounds a walk outside the workspace, whose answer seldom decides a verdict.
	maxWalkedElsewhere = 5_000
	// maxWalkedForTools is how many files a walk sees in folders that only tools fill, such as node_modules.
	// From then on it sees there only what the source has changed.
	maxWalkedForTools = 200
)

// A Walking is how a program goes through a tree.
type Walking struct {
	Links Links
	// Unprivileged is set when it has only the rights of the user whose view the disk is.
	Unprivileged bool
}

// Walk visits a tree, parents first. visit says whether to enter a folder.
func (w *World) Walk(root string, how Walking, visit func(Found) bool) error {
	spots, _ := w.resolve(root, how.Links != NoLinks)
	var failure error
	for _, start := range spots {
		if w.kinds(start.things) != Absent {
			t := treeWalk{World: w, Walking: how, sparesTools: !w.lists, visit: func(_ spot, found Found) bool { return visit(found) }}
			failure = cmp.Or(failure, t.from(start, root))
		}
	}
	return failure
}

func (w *World) walk(start spot, visit func(s spot, depth int) bool) error {
	t := treeWalk{World: w, visit: func(s spot, found Found) bool { return visit(s, found.Depth) }}
	return t.from(start, start.path)
}

type treeWalk struct {
	*World
	Walking
	sparesTools        bool
	visit              func(spot, Found) bool
	left, leftForTools int
	// above are the folders that it is in, which a link may lead back to.
	above   []string
	failure error
}

func (t *treeWalk) from(start spot, written string) error {
	if t.left, t.leftForTools = maxListed, maxWalkedForTools; !t.lists && !t.base.inWorkspace(start.path) {
		t.left = maxWalkedElsewhere
	}
	t.descend(start, written, 0, false)
	return t.failure
}

// descend visits a spot under the name by which the walk has come to it.
func (t *treeWalk) descend(s spot, written string, depth int, ofTool bool) {
	if t.left--; t.left < 0 || depth > maxDepth {
		t.failure = errTooMany
		return
	}
	if t.Links == AllLinks && t.kinds(s.things).Has(Link) {
		if s = t.behind(s); slices.Contains(t.above, s.path) {
			return
		}
	}
	// What a user can neither list nor change is no part of a footprint. For a verdict, it stays unknown.
	passesClosed := t.lists && t.Unprivileged && depth > 0
	if passesClosed && locate.IsLiteral(s.path) && !shows(s.path) {
		return
	}
	kinds := t.kinds(s.things)
	ofTool = ofTool || t.sparesTools && depth > 0 && kinds.Has(Folder) && isToolFolder(path.Base(s.path))
	optional := ofTool && s.node == nil
	skipped := optional && kinds.Has(Folder) && t.leftForTools <= 0
	if !t.visit(s, Found{written, kinds, depth, s.things.isStale(), skipped}) || !kinds.Has(Folder) || skipped {
		return
	}
	entries, err := t.entries(s)
	if ofTool {
		t.leftForTools -= len(entries)
	}
	if !optional && (!passesClosed || !errors.Is(err, fs.ErrPermission)) {
		t.failure = cmp.Or(t.failure, err)
	}
	t.enter(s, written, entries, depth, ofTool)
}

func (t *treeWalk) enter(dir spot, written string, entries []spot, depth int, ofTool bool) {
	t.above = append(t.above, dir.path)
	for _, entry := range entries {
		name := entry.path
		if written != dir.path {
			name = below(written, path.Base(entry.path))
		}
		t.descend(entry, name, depth+1, ofTool)
	}
	t.above = t.above[:len(t.above)-1]
}

// behind returns what a link leads to; the link itself if that is nothing.
func (t *treeWalk) behind(link spot) spot {
	spots, doubtful := t.resolve(link.path, true)
	if len(spots) > 1 || doubtful {
		t.failure = cmp.Or(t.failure, errUnknown)
	}
	if len(spots) != 1 || t.kinds(spots[0].things) == Absent {
		return link
	}
	return spots[0]
}
