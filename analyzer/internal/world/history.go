package world

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// An Event is the latest thing that a script has done to a path, or found out about it. With no
// disk to look at, that is all there is to tell a path that cannot be used, or content that is lost.
type Event struct {
	Kind EventKind
	Span effect.Span
	// Of is the path that a Copied file has its content from.
	Of string
	// Kinds are what a test that has NotFound the path has ruled out.
	Kinds Kind
	// IsUnread is set for a Copied file that was moved there, until something reads it.
	IsUnread bool
	// IsLenient is set for a folder that was made with its parents, which hardly fails.
	IsLenient bool
	// Changes and Programs count what the walk had seen of each, and Depth is how deep its statement is nested.
	Changes, Programs, Depth int
}

// EventKind is what has happened to a path.
type EventKind uint8

// The kinds of event.
const (
	Moved      EventKind = iota + 1 // it was moved away
	Deleted                         // it was deleted
	NotFound                        // a test has found nothing there
	Blank                           // a test has found nothing there, or an empty file
	Seen                            // a test has found it, or something in it, and the script has not made it
	Ensured                         // it was made a folder unless it was one
	MadeFolder                      // it was made a folder where there was nothing
	MadeFile                        // it was made an empty file
	Filled                          // it was given content that nothing has read yet
	Copied                          // it was given the content of another file
)

// IsGone reports whether nothing was at the path afterwards.
func (e *Event) IsGone() bool { return e != nil && e.Kind <= NotFound }

// IsFile reports whether the script has made the path a file.
func (e *Event) IsFile() bool { return e != nil && (e.Kind == MadeFile || e.Kind == Filled) }

// HasNoContent reports whether a write afterwards replaces nothing.
func (e *Event) HasNoContent() bool { return e != nil && e.Kind <= Blank }

// WasThere reports whether the path may be older than the script.
func (e *Event) WasThere() bool { return e != nil && (e.Kind == Seen || e.Kind == Ensured) }

// JoinEvents returns what holds of a path where two ways meet. That it may be old holds
// if it does on either, and anything else only if it does on both.
func JoinEvents(_ int, a, b *Event) *Event {
	switch {
	case a.WasThere():
		return a
	case b.WasThere():
		return b
	case a == nil || b == nil:
		return nil
	case a.Kind == b.Kind && a.Span == b.Span, a.IsGone() && b.IsGone():
		if b.Changes < a.Changes {
			return b
		}
		return a
	default:
		return nil
	}
}

// MayMake reports whether making one path can put something at another: they may be the same, or one may lie in the other.
func MayMake(made, other string) bool {
	shared := 0
	for shared < min(len(made), len(other)) && made[shared] == other[shared] {
		shared++
	}
	if strings.ContainsAny(made[:shared], "*?[") || strings.Count(made[:shared], "\x00")%2 == 1 {
		return true // they part within a glob or an unknown
	}
	restOf := func(key string) string { return key[shared:min(shared+1, len(key))] }
	a, b := restOf(made), restOf(other)
	return a+b == "" || a+b == "/" || !locate.IsLiteral(a) || !locate.IsLiteral(b) || a == "[" || b == "["
}
