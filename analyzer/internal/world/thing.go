package world

import "slices"

// Kind is a set of the kinds of file that may be at a path.
type Kind uint8

// The kinds.
const (
	Absent Kind = 1 << iota
	File
	Folder
	Link
	Special // a pipe, socket or device

	Present  = File | Folder | Link | Special
	Anything = Absent | Present
)

// Has reports whether any of the given kinds is in the set.
func (k Kind) Has(kinds Kind) bool { return k&kinds != 0 }

// A thing is one possibility for a path. Things are compared with ==.
type thing struct {
	// kind is zero where the base has to be asked, at the origin.
	kind   Kind
	origin origin
	// target is where a link that the source has made points; empty if that is not known.
	target string
	// altered says how the content differs from the origin's, and stamp which command wrote last.
	altered alteration
	stamp   int
	// stale is set once unseen code may have changed the path.
	stale bool
	// crowd is set when it stands for content of which there were too many possibilities to keep track.
	crowd bool
}

// An origin identifies content that was there before the source ran. The zero
// origin is that of what the source has made. Where the disk and git have the
// same content it is onDisk, so that equal content has equal origins.
type origin struct {
	store store
	// name is the path, and for inCommit the object's id.
	name string
}

type store uint8

const (
	onDisk store = iota + 1
	inIndex
	inStash
	inCommit
)

type alteration uint8

const (
	extended  alteration = iota + 1 // the old content is its start
	rewritten                       // it is made from the old content, which is gone
)

// things are the possibilities for a path. The list is never empty, has no thing twice, and is not changed once shared.
type things []thing

var nothing = things{{kind: Absent}}

func asOnDisk(file string) things { return things{{origin: origin{onDisk, file}}} }

// union returns ts itself if other adds nothing.
func (ts things) union(other things) things {
	ts = slices.Clip(ts)
	for _, t := range other {
		if !slices.Contains(ts, t) {
			ts = append(ts, t)
		}
	}
	return ts
}

// maxThings bounds the possibilities for one path. A thousand files that are each moved to
// an unknown name all land on one, and folders that may have moved into each other double theirs.
const maxThings = 16

// widened lets one thing stand for all beyond the first few. What is lost with it cannot be told.
func (ts things) widened() things {
	if len(ts) <= maxThings {
		return ts
	}
	kept, rest := ts[:maxThings-1], ts[maxThings-1:]
	hasContent := func(t thing) bool { return t.crowd || t.origin.store != 0 }
	return kept.union(things{{kind: Anything, stale: true, crowd: slices.ContainsFunc(rest, hasContent)}})
}

// with returns the things after a change to each; ts itself if none differs.
func (ts things) with(change func(thing) thing) things {
	if !slices.ContainsFunc(ts, func(t thing) bool { return change(t) != t }) {
		return ts
	}
	changed := make(things, 0, len(ts))
	for _, t := range ts {
		if t = change(t); !slices.Contains(changed, t) {
			changed = append(changed, t)
		}
	}
	return changed
}

// below returns what the things have at a relative path, where the source has changed nothing.
func (ts things) below(rest string) things {
	return ts.with(func(t thing) thing {
		switch {
		case t.kind == 0:
			t.origin.name = below(t.origin.name, rest)
			return t
		case t.kind.Has(Folder) && t.kind != Folder:
			return thing{kind: Anything, crowd: t.crowd} // a program has made it, and may have filled it
		default:
			return thing{kind: Absent, stale: t.stale}
		}
	})
}

func asStale(t thing) thing {
	t.stale = true
	return t
}

// believed returns a thing as it is unless unseen code has changed it.
func believed(t thing) thing {
	t.stale = false
	return t
}

// same reports whether two lists hold the same things, whether stale or not.
func (ts things) same(other things) bool {
	ts, other = ts.with(believed), other.with(believed)
	return len(ts) == len(other) && len(ts.union(other)) == len(ts)
}

// isUnchanged reports whether the things are just what the base has at their own path.
func (ts things) isUnchanged(file string) bool {
	return !slices.ContainsFunc(ts, func(t thing) bool { return believed(t) != thing{origin: origin{onDisk, file}} })
}

func (ts things) isStale() bool {
	return slices.ContainsFunc(ts, func(t thing) bool { return t.stale })
}

// keeps reports whether the thing is as good a copy as another.
func (t thing) keeps(other thing) bool {
	return t.origin == other.origin && (t.altered != rewritten || t.stamp == other.stamp)
}
