// Package trie holds the immutable maps that the states of the interpreter share.
package trie

// A Trie is an immutable map from small numbers. States share its nodes, so a
// branch costs nothing and a join visits only what changed. Nil is empty.
type Trie[T any] struct {
	entry *T
	kids  [fanout]*Trie[T]
}

const fanout = 4

// Get returns the entry in a slot, or nil.
func (t *Trie[T]) Get(slot int) *T {
	for ; t != nil && slot > 0; slot = (slot - 1) / fanout {
		t = t.kids[(slot-1)%fanout]
	}
	if t == nil {
		return nil
	}
	return t.entry
}

// With returns the trie with another entry in a slot.
func (t *Trie[T]) With(slot int, entry *T) *Trie[T] {
	var node Trie[T]
	if t != nil {
		node = *t
	}
	if slot == 0 {
		node.entry = entry
	} else {
		kid := (slot - 1) % fanout
		node.kids[kid] = node.kids[kid].With((slot-1)/fanout, entry)
	}
	return &node
}

// Merge combines the entries that differ. It returns t itself if none changes.
func (t *Trie[T]) Merge(other *Trie[T], combine func(slot int, mine, theirs *T) *T) *Trie[T] {
	return t.mergeAt(other, 0, 1, combine)
}

func (t *Trie[T]) mergeAt(other *Trie[T], slot, stride int, combine func(int, *T, *T) *T) *Trie[T] {
	if t == other {
		return t
	}
	var mine, theirs Trie[T]
	if t != nil {
		mine = *t
	}
	if other != nil {
		theirs = *other
	}
	merged := mine
	if mine.entry != theirs.entry {
		merged.entry = combine(slot, mine.entry, theirs.entry)
	}
	for i, kid := range mine.kids {
		merged.kids[i] = kid.mergeAt(theirs.kids[i], slot+(i+1)*stride, stride*fanout, combine)
	}
	if merged == mine {
		return t
	}
	node := merged
	return &node
}

// WithChanges returns t with the entries that differ between before and after as they are after.
func (t *Trie[T]) WithChanges(before, after *Trie[T]) *Trie[T] {
	after.Merge(before, func(slot int, changed, _ *T) *T {
		t = t.With(slot, changed)
		return changed
	})
	return t
}

// Names gives each variable, function and file of a run its slot.
type Names struct {
	slots map[string]int
	// List has the name of each slot.
	List []string
}

// Find returns the slot of a name that has one.
func (n *Names) Find(name string) (int, bool) {
	slot, ok := n.slots[name]
	return slot, ok
}

// Slot returns the slot of a name, and gives it one if need be.
func (n *Names) Slot(name string) int {
	slot, ok := n.slots[name]
	if !ok {
		if n.slots == nil {
			n.slots = map[string]int{}
		}
		slot = len(n.List)
		n.slots[name] = slot
		n.List = append(n.List, name)
	}
	return slot
}
