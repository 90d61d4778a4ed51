package snapshot

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
)

// A Change is how one path differs between two snapshots.
type Change struct {
	Kind Kind
	Path string
	// From is where a Moved file lay.
	From string
	// Before and After are what was at Path, or nil for nothing. A Moved file has a Before if it replaced one.
	Before, After *Entry
}

// Kind is the kind of a Change.
type Kind uint8

// The kinds of change.
const (
	Created Kind = iota + 1
	Changed      // in content, target, permissions or kind
	Moved
	Deleted
)

func (k Kind) String() string { return [...]string{"", "created", "changed", "moved", "deleted"}[k] }

func (c Change) String() string {
	if c.Kind == Moved {
		return fmt.Sprintf("moved %q to %q", c.From, c.Path)
	}
	return fmt.Sprintf("%s %q", c.Kind, c.Path)
}

// Diff returns the changes in the order of their paths.
//
// A move is told by content: a path is gone, and what it held is new at another. So a copy whose source is
// deleted is a move too. Folders and empty files have no content to be known by, and are deleted and created.
func Diff(before, after Snapshot) []Change {
	var changes []Change
	gone := map[Entry][]string{}
	for _, at := range slices.Sorted(maps.Keys(before)) {
		if _, stays := after[at]; !stays {
			gone[before[at].content()] = append(gone[before[at].content()], at)
		}
	}
	for at, now := range after {
		if old, existed := before[at]; !existed {
			changes = append(changes, Change{Kind: Created, Path: at, After: &now})
		} else if old != now {
			changes = append(changes, Change{Kind: Changed, Path: at, Before: &old, After: &now})
		}
	}
	slices.SortFunc(changes, byPath)
	// Among equal files, those that keep their name are paired first.
	pairMoves(changes, gone, func(from, to string) bool { return path.Base(from) == path.Base(to) })
	pairMoves(changes, gone, func(_, _ string) bool { return true })
	for _, paths := range gone {
		for _, at := range paths {
			changes = append(changes, Change{Kind: Deleted, Path: at, Before: new(before[at])})
		}
	}
	slices.SortFunc(changes, byPath)
	return changes
}

func byPath(a, b Change) int { return cmp.Compare(a.Path, b.Path) }

// content returns the entry without its permissions.
func (e Entry) content() Entry {
	e.Mode = e.Mode.Type()
	return e
}

// pairMoves turns changes into moves, and takes their sources out of gone.
func pairMoves(changes []Change, gone map[Entry][]string, fits func(from, to string) bool) {
	for i := range changes {
		c := &changes[i]
		content := c.After.content()
		isKnowable := content.Size > 0 || content.Mode == fs.ModeSymlink
		if c.Kind == Moved || !isKnowable || (c.Before != nil && c.Before.content() == content) {
			continue
		}
		sources := gone[content]
		if at := slices.IndexFunc(sources, func(from string) bool { return fits(from, c.Path) }); at >= 0 {
			c.Kind, c.From = Moved, sources[at]
			gone[content] = slices.Delete(sources, at, at+1)
		}
	}
}
