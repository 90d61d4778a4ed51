package world

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A Note is what the source itself shows of a path, by writing, making or testing it. It is not changed once set.
type Note struct {
	// Text is nil if the source has not written the file.
	Text value.Value
	Link *locate.Path
	Pipe *Pipe
	// IsFolder and IsAbsent are what the source has made of the path, or found it to be.
	IsFolder, IsAbsent bool
	// Made is set for a folder or pipe that the source has made.
	Made bool
	// Maybe is set when some ways through the source leave the file as it was.
	Maybe bool
}

// A Pipe is a FIFO that the source has made. Its two ends run at the same
// time, so what is known of it holds whichever is walked first.
type Pipe struct {
	// Flow is what is read from it.
	Flow *value.Unknown
	// FeedsShell is set once a shell reads its code from it.
	FeedsShell bool
}

// join returns n itself if other adds nothing.
func (n *Note) join(other *Note) *Note {
	if n == other {
		return n
	}
	if n == nil {
		n, other = other, nil
	}
	joined := *n
	if other == nil {
		joined.Maybe = true
	} else {
		joined.Text = n.Text.Union(other.Text)
		joined.IsAbsent = n.IsAbsent && other.IsAbsent
		joined.IsFolder = n.IsFolder || other.IsFolder
		joined.Maybe = n.Maybe || other.Maybe || n.IsFolder != other.IsFolder
		if joined.Link == nil {
			joined.Link = other.Link
		}
	}
	if joined.Maybe == n.Maybe && joined.IsAbsent == n.IsAbsent && joined.IsFolder == n.IsFolder && joined.Link == n.Link &&
		joined.Text.Equal(n.Text) {
		return n
	}
	return &joined
}

// HasNotes reports whether there can be any note.
func (w *World) HasNotes() bool { return w.local != nil || w.others != nil }

// Note returns the note on a path, or nil.
func (w *World) Note(file string) *Note {
	if n := w.node(file); n != nil {
		return n.note
	}
	return nil
}

// WithNote returns the world with another note on a path.
func (w *World) WithNote(file string, note *Note) *World {
	n := w.node(file).copy()
	n.note = note
	return w.withNode(file, n)
}

// WithoutNotes returns the world with no note on a path or below it.
func (w *World) WithoutNotes(file string) *World {
	var strip func(n *node) *node
	strip = func(n *node) *node {
		if n == nil || w.base == nil {
			return nil
		}
		w.spend(1)
		return &node{things: n.things, children: n.children.Merge(nil, func(_ int, child, _ *node) *node { return strip(child) })}
	}
	return w.withNode(file, strip(w.node(file)))
}

// EachNote visits the notes on a path and below it.
func (w *World) EachNote(dir string, visit func(file string, note *Note)) {
	var descend func(file string, n *node)
	descend = func(file string, n *node) {
		w.spend(1)
		if n.note != nil {
			visit(file, n.note)
		}
		w.eachChild(n, func(name string, child *node) { descend(strings.TrimSuffix(file, "/")+"/"+name, child) })
	}
	if n := w.node(dir); n != nil {
		descend(dir, n)
	}
}

// EachNoteAbove visits the notes on the folders above a path, nearest last.
func (w *World) EachNoteAbove(file string, visit func(note *Note)) {
	n := w.rootOf(file)
	if n == nil {
		return
	}
	for name := range namesOf(path.Dir(file)) {
		if n = w.child(n, name); n == nil {
			return
		}
		if n.note != nil {
			visit(n.note)
		}
	}
}
