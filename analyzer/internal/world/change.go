package world

import (
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// A Removal says what a delete takes, and what it complains of.
type Removal struct {
	// Files, EmptyFolders and Trees are what it can remove.
	Files, EmptyFolders, Trees bool
	// Quiet is set when a missing file is no failure.
	Quiet bool
}

// Remove deletes what an operand names.
func (e *Edit) Remove(op Operand, how Removal) {
	if known := len(e.emptied); op.Swept {
		defer func() { e.emptied, e.swept = e.emptied[:known], append(e.swept, e.emptied[known:]...) }()
	}
	if e.removals++; e.removals > maxExactRemovals && !e.now.lists && e.thinOut(op, how) {
		return
	}
	matches := e.matches(op, false)
	if len(matches) == 0 && !how.Quiet && e.status == Succeeds {
		e.refuse()
	}
	// Those deepest down come last, and a folder has to be emptied first.
	for _, m := range slices.Backward(matches) {
		m.spot = e.now.at(m.path)
		if m.path != m.written && op.Slash && e.now.Look(m.written, false).Kinds.Has(Link) {
			e.removeBehindLink(m, how)
		} else {
			e.remove(m, how, op.Slash)
		}
	}
}

// maxExactRemovals is how many operands of one program get a node of their own.
const maxExactRemovals = 2_000

// thinOut is a cheaper Remove, if it can be used: the file is at stake, but the world only learns that anything in its folder may be gone.
func (e *Edit) thinOut(op Operand, how Removal) bool {
	if op.Slash || !path.IsAbs(op.Path) || !locate.IsLiteral(op.Path) || e.now.hasUnknownNames {
		return false
	}
	if dir := path.Dir(op.Path); dir != e.thinned.written {
		spots, _ := e.now.resolve(dir, true)
		if len(spots) != 1 {
			return false
		}
		e.Doubt()
		e.thinned = match{spot: spots[0], written: dir}
		e.now = e.now.mapBelow(spots[0].path, func(ts things) things { return ts.union(nothing) })
	}
	if s := e.now.into(e.thinned.spot, path.Base(op.Path)); how.Trees {
		e.emptied = append(e.emptied, s)
	} else if how.Files {
		e.overwrite(s)
	}
	return true
}

// removeBehindLink empties the folder that link/ names. GNU rm then fails to remove the folder itself, and BSD rm does not.
func (e *Edit) removeBehindLink(m match, how Removal) {
	e.Doubt()
	if how.Trees && e.now.kinds(m.things).Has(Folder) {
		e.now.trace(&e.footprint, func(t tracer) { t.addBelow(&t.Gone, m.spot, Present, 0) })
		e.Unlisted(func() { e.replace(m.spot, &node{things: e.fresh(Folder).with(asStale)}, m.maybe) })
	}
}

func (e *Edit) remove(m match, how Removal, foldersOnly bool) {
	kinds := e.now.kinds(m.things)
	var takes, surely Kind
	if how.Files && !foldersOnly {
		takes, surely = File|Link|Special, File|Link|Special
	}
	if how.Trees {
		takes, surely = takes|Folder, surely|Folder
	} else if how.EmptyFolders && kinds.Has(Folder) {
		if may, sure := e.now.isEmptyFolder(m.spot); may && !sure {
			e.Doubt()
			n := m.subtree()
			n.things = n.things.union(nothing)
			e.put(m.spot, n, false)
			kinds &^= Folder
		} else if sure {
			takes, surely = takes|Folder, surely|Folder
		}
	}
	if how.Quiet {
		surely |= Absent
	}
	switch {
	case kinds == 0:
	case !kinds.Has(takes | surely):
		e.refuse(m)
	case kinds.Has(takes) && !how.Trees && kinds.Has(Folder) && !takes.Has(Folder):
		e.Doubt() // a file on some ways through the source, and a folder on others
		e.overwrite(m.spot)
		e.put(m.spot, gone(), true)
	default:
		if kinds&^surely != 0 {
			e.Doubt()
		}
		e.replace(m.spot, gone(), m.maybe || kinds&^(takes|Absent) != 0)
	}
}

func (w *World) only(ts things, kinds Kind) things {
	return ts.with(func(t thing) thing {
		if w.kindOf(t).Has(kinds) {
			return t
		}
		return thing{kind: Absent}
	})
}

// A Writing is what becomes of a file's old content.
type Writing uint8

// The ways to write.
const (
	Replacing Writing = iota
	Appending
	Editing  // the new content is made from the old
	Touching // a file is made only if there is none
	Making   // as Touching, for a file or folder of which nothing is known
)

// Write gives the files that an operand names new content. itself is set when a link there is replaced, and not followed.
func (e *Edit) Write(op Operand, how Writing, itself bool) {
	if locate.IsDeep(op.Path) {
		e.writeSomewhere(op, how)
		return
	}
	matches := e.matches(op, !itself)
	if !locate.IsLiteral(op.Path) && (len(matches) == 0 || locate.HasUnknown(op.Path)) {
		own := e.ownName(op)
		if len(own) > 0 && locate.IsOneName(op.Path) && how != Editing {
			// The unknown name stands for those that it may turn out to be.
			e.Unlisted(func() { e.writeEach(matches, how) })
			matches = nil
		}
		matches = append(matches, own...)
	}
	e.writeEach(matches, how)
}

func (e *Edit) writeEach(matches []match, how Writing) {
	for _, m := range matches {
		e.write(m, how)
	}
}

// ownName returns the spot of a path that has an unknown name, as a file of its own.
func (e *Edit) ownName(op Operand) (matches []match) {
	if !path.IsAbs(op.Path) {
		return nil
	}
	spots, _ := e.now.resolve(op.Path, false)
	for _, s := range spots {
		if s.node == nil || s.node.things == nil {
			s.things = nothing
			matches = append(matches, match{s, op.Path, op.Maybe || len(spots) > 1 || !locate.IsOneName(op.Path)})
		}
	}
	return matches
}

// writeSomewhere is for a program that picks its own files in a tree. Walking
// the tree is left to the stake, since few are asked.
func (e *Edit) writeSomewhere(op Operand, how Writing) {
	dir := e.now.Actual(locate.FixedPart(op.Path), true)
	e.Doubt()
	e.now = e.now.Disturb(dir)
	if locate.HasUnknown(op.Path) {
		e.LoseTrack()
	} else {
		found := e.now.Survey([]Operand{op}, Survey{Kinds: File})
		e.footprint.Touched, e.footprint.Partial = append(e.footprint.Touched, found.Touched...), e.footprint.Partial || found.Partial
	}
	if how == Replacing || how == Editing {
		e.Distrust(dir)
		e.later = append(e.later, func(e *Edit) {
			for _, m := range e.matches(op, false) {
				if m.maybe = true; e.now.kinds(m.things).Has(File) {
					e.write(m, how)
				}
			}
		})
	}
}

func (e *Edit) write(m match, how Writing) {
	kinds := e.now.kinds(m.things)
	if how >= Touching && kinds != Absent {
		e.now = e.now.withTimesSet()
	}
	switch {
	case how == Touching && !kinds.Has(Absent):
		e.traceTouch(m.path)
		return
	case kinds == Special, how >= Touching && !kinds.Has(Absent):
		return
	case kinds == Absent && how == Editing:
		e.now = e.now.Disturb(m.path) // some editors make the file, and others fail
		return
	case kinds == Folder:
		e.refuse(m)
		e.now = e.now.Disturb(m.path) // a program that is said to write a folder fills it
		return
	case kinds == Absent && how == Making:
		e.mayBeFolder(e.now.at(path.Dir(m.path)))
	case kinds == Absent && !e.hasFolderAbove(&m):
		return
	}
	n := m.subtree()
	n.things = m.things.with(func(t thing) thing {
		switch kind := e.now.kindOf(t); {
		case kind == Absent && how == Making:
			return e.fresh(Present)[0]
		case kind == Folder || how >= Touching && kind != Absent:
			return t
		case kind == Absent || kind == Link || how == Replacing:
			return e.fresh(File)[0]
		case how == Editing:
			t.altered = rewritten
		default:
			t.altered = max(t.altered, extended)
		}
		t.stamp = e.stamp
		return t
	})
	if how == Replacing || how == Editing {
		e.overwrite(m.spot)
	}
	e.put(m.spot, n, m.maybe)
}

// MakeFolder makes one. With parents it makes those above too, and does not mind one that is there.
func (e *Edit) MakeFolder(op Operand, parents bool) {
	if parents && path.IsAbs(op.Path) && op.Path != "/" {
		if above := (Operand{Path: path.Dir(op.Path), Maybe: op.Maybe}); e.now.Look(above.Path, true).Kinds != Folder {
			e.MakeFolder(above, true)
		}
	}
	matches := e.ownName(op)
	if locate.IsLiteral(op.Path) || len(matches) == 0 {
		matches = e.matches(op, parents)
	}
	for _, m := range matches {
		switch kinds := e.now.kinds(m.things); {
		case kinds == Folder && parents && !m.things.isStale():
		case !kinds.Has(Absent) && (!parents || !kinds.Has(Folder)):
			e.refuse(m)
		case kinds == Absent && m.path != m.written && e.now.Look(m.written, false).Kinds == Link:
			e.refuse(m) // a broken link is in the way
		case e.hasFolderAbove(&m):
			if kinds&^Absent != 0 && (!parents || kinds&^(Absent|Folder) != 0) {
				e.Doubt()
			}
			n := m.subtree()
			n.things = m.things.with(func(t thing) thing {
				if e.now.kindOf(t) == Absent {
					return thing{kind: Folder, stale: t.stale}
				}
				return t
			})
			e.put(m.spot, n, m.maybe)
		}
	}
}

// MakeNew makes a file or folder under a name that is not taken.
func (e *Edit) MakeNew(op Operand, isFolder bool) {
	kind := File
	if isFolder {
		kind = Folder
	}
	for _, m := range e.ownName(op) {
		if e.hasFolderAbove(&m) {
			e.put(m.spot, &node{things: things{{kind: kind}}}, m.maybe)
		}
	}
}
