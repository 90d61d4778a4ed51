package world

import (
	"iter"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/trie"
)

// A node is what the source has made of one path and those below it. Nodes are
// immutable, and nil is one at which nothing has changed.
type node struct {
	// things is nil where they follow from the folder above, and always without a base.
	things   things
	note     *Note
	children *trie.Trie[node]
}

// A run is what all the worlds of one run share.
type run struct {
	base  *Base
	names trie.Names
	// spend charges for work, and does not return once the run has had too much.
	spend func(steps int)
	// skipsGit is set in a run that does not follow git's steps.
	skipsGit bool
	// lists is set in a run whose edits keep a footprint, and traced counts the paths that have taken.
	lists  bool
	traced int
	// hasUnknownNames is set once something has been put at a path that is not spelled out.
	hasUnknownNames bool
	// exhausted is set once the losses of an edit have taken too many steps to list.
	exhausted bool
}

// maxDepth is where a path's remaining names count as one, which bounds all recursion.
const maxDepth = 64

// namesOf yields those of a path. The way to a script's stand-in folders counts as one, or each note would lie eight nodes deep.
func namesOf(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if rest, found := strings.CutPrefix(file, locate.Surroundings); found && (rest == "" || rest[0] == '/') {
			if file = rest; !yield(locate.Surroundings[1:]) {
				return
			}
		}
		file = strings.TrimPrefix(file, "/")
		for depth, more := 1, file != ""; more; depth++ {
			name := file
			if more = depth < maxDepth; more {
				name, file, more = strings.Cut(file, "/")
			}
			if !yield(name) {
				return
			}
		}
	}
}

func split(file string) []string {
	return slices.AppendSeq(make([]string, 0, min(strings.Count(file, "/")+1, maxDepth)), namesOf(file))
}

// charged pays for going through some things, and comparing each with each. There is mostly one.
func (r *run) charged(ts things) things {
	if len(ts) > 1 {
		r.spend(2*len(ts) + len(ts)*len(ts)/8)
	}
	return ts
}

func (r *run) child(n *node, name string) *node {
	if n == nil || n.children == nil {
		return nil
	}
	if slot, ok := r.names.Find(name); ok {
		return n.children.Get(slot)
	}
	return nil
}

func (r *run) eachChild(n *node, visit func(name string, child *node)) {
	if n != nil {
		n.children.Merge(nil, func(slot int, child, _ *node) *node {
			visit(r.names.List[slot], child)
			return child
		})
	}
}

func (n *node) copy() *node {
	if n == nil {
		return &node{}
	}
	return new(*n)
}

// thingsOr returns the node's own things, or else those that it inherits.
func (n *node) thingsOr(inherited things) things {
	if n != nil && n.things != nil {
		return n.things
	}
	return inherited
}

// graft returns n with another node at a path below it.
func (r *run) graft(n *node, names []string, with *node) *node {
	if len(names) == 0 {
		return with
	}
	old := r.child(n, names[0])
	child := r.graft(old, names[1:], with)
	if child == old {
		return n
	}
	n = n.copy()
	n.children = n.children.With(r.names.Slot(names[0]), child)
	return n
}

// mapThings returns a subtree with the things of each node changed; n itself if none differs.
func (r *run) mapThings(n *node, change func(things) things) *node {
	if n == nil {
		return nil
	}
	r.spend(1)
	mapped := *n
	if n.things != nil {
		mapped.things = change(r.charged(n.things))
	}
	mapped.children = n.children.Merge(nil, func(_ int, child, _ *node) *node { return r.mapThings(child, change) })
	if mapped.children == n.children && slices.Equal(mapped.things, n.things) {
		return n
	}
	return &mapped
}

// A side is a node with the things that it inherits.
type side struct {
	*node
	inherited things
}

func (s side) below(child *node, name string) side {
	return side{child, s.thingsOr(s.inherited).below(name)}
}

// join returns a node that covers two; a's own if b adds nothing. What b still
// shares with seen, an earlier version of it that a covers, is passed over.
func (r *run) join(a, b side, seen *node) *node {
	if a.node == b.node || (seen != nil && b.node == seen && r.base == nil) {
		return a.node
	}
	r.spend(1)
	var mine, theirs node
	if a.node != nil {
		mine = *a.node
	}
	if b.node != nil {
		theirs = *b.node
	}
	joined := mine
	if mine.things != nil || theirs.things != nil {
		own, other := a.thingsOr(a.inherited), b.thingsOr(b.inherited)
		if both := r.charged(own.union(other)).widened(); !slices.Equal(both, own) || !slices.Equal(a.inherited, b.inherited) {
			joined.things = both
		}
	}
	joined.note = mine.note.join(theirs.note)
	if seen != nil && r.base == nil {
		theirs.children = mine.children.WithChanges(seen.children, theirs.children)
	}
	joined.children = mine.children.Merge(theirs.children, func(slot int, x, y *node) *node {
		name := r.names.List[slot]
		first, second := a.below(x, name), b.below(y, name)
		r.charged(first.inherited)
		r.charged(second.inherited)
		return r.join(first, second, r.child(seen, name))
	})
	if joined.note == mine.note && joined.children == mine.children && slices.Equal(joined.things, mine.things) {
		return a.node
	}
	return &joined
}
