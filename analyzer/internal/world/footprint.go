package world

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// A Footprint is the paths that a program touches, one by one. Only the edits of a world that [World.Lists] keep one.
type Footprint struct {
	// Gone are removed or moved away. Touched are made or changed, or for [World.Survey] found.
	Gone, Touched []string
	// Partial is set when there may be others.
	Partial bool
}

// MaxFootprint bounds each list of a Footprint, and maxTraced the paths that one run looks at for them.
const (
	MaxFootprint = 20_000
	maxTraced    = 1_000_000
)

// NewListing returns the world before the source runs, for a run that follows git and keeps footprints.
func NewListing(base *Base, spend func(steps int)) *World {
	return &World{run: &run{base: base, lists: true, spend: spend}}
}

// Lists reports whether edits keep a footprint.
func (w *World) Lists() bool { return w != nil && w.lists }

// Footprint returns that of the changes so far.
func (e *Edit) Footprint() Footprint { return e.footprint }

// LoseTrack notes that the program may touch paths that its footprint lacks.
func (e *Edit) LoseTrack() { e.footprint.Partial = true }

// Unlisted makes changes that only allow for a possibility, and are not the program's known work.
func (e *Edit) Unlisted(change func()) {
	known := e.footprint
	change()
	e.footprint = known
}

// A tracer adds to a footprint. Its work is not charged to the run, which would end early for a large tree.
type tracer struct {
	*World
	*Footprint
}

func (w *World) trace(into *Footprint, work func(tracer)) {
	if w.lists {
		spend := w.spend
		w.spend = func(int) {}
		defer func() { w.spend = spend }()
		work(tracer{w, into})
	}
}

// add reports whether there was room for a path. All that lies in a .git folder is that folder.
func (t tracer) add(list *[]string, file string) bool {
	if t.traced++; len(*list) >= MaxFootprint || t.traced > maxTraced {
		t.Partial = true
		return false
	}
	if root, _, inside := strings.Cut(file, "/.git/"); inside {
		file = root + "/.git"
	}
	*list = append(*list, t.base.realName(file))
	return true
}

func isInGitDir(file string) bool { return strings.Contains(file+"/", "/.git/") }

// addTree adds what is of some kinds, at a spot and below it.
func (t tracer) addTree(list *[]string, s spot, wanted Kind, depth int) {
	kinds := t.kinds(s.things)
	if isInGitDir(s.path) && kinds != Absent {
		t.add(list, s.path)
	} else if !kinds.Has(wanted) || t.add(list, s.path) {
		t.addBelow(list, s, wanted, depth)
	}
}

func (t tracer) addBelow(list *[]string, dir spot, wanted Kind, depth int) {
	if !t.kinds(dir.things).Has(Folder) {
		return
	}
	if t.traced++; depth > maxDepth || t.traced > maxTraced {
		t.Partial = true
		return
	}
	entries, err := t.entries(dir)
	t.Partial = t.Partial || err != nil
	for _, entry := range entries {
		t.addTree(list, entry, wanted, depth+1)
	}
}

// traceChange notes what it takes to put a subtree in the place of a spot.
func (e *Edit) traceChange(old spot, n *node) {
	e.now.trace(&e.footprint, func(t tracer) {
		now := spot{old.path, n.things, n}
		switch was, is := t.kinds(old.things), t.kinds(now.things); {
		case is == Absent:
			t.addTree(&t.Gone, old, Present, 0)
		case !was.Has(Folder) || !is.Has(Folder):
			t.addBelow(&t.Gone, old, Present, 0)
			t.addTree(&t.Touched, now, Present, 0)
		case is.Has(Absent) && !was.Has(Absent):
			t.add(&t.Gone, old.path) // it goes if it is empty
		case len(now.things.union(old.things)) > len(now.things) && !was.Has(Absent):
			t.addBelow(&t.Gone, old, Present, 0)
			t.addTree(&t.Touched, now, Present, 0)
		case was != Folder:
			t.addTree(&t.Touched, now, Present, 0)
		}
	})
}

func (e *Edit) traceTouch(file string) {
	e.now.trace(&e.footprint, func(t tracer) { t.add(&t.Touched, file) })
}

// A Survey says which of the things at an operand a program takes.
type Survey struct {
	Kinds Kind
	// Through is set when a link at the operand is followed, and Recursive when a folder is entered.
	Through, Recursive bool
}

// Survey returns what a program finds at some operands.
func (w *World) Survey(operands []Operand, how Survey) (found Footprint) {
	for _, op := range operands {
		if locate.HasUnknown(op.Path) && locate.IsDeep(op.Path) {
			found.Partial = true
			continue
		}
		w.trace(&found, func(t tracer) {
			matches, _, err := w.match(op, how.Through)
			t.Partial = t.Partial || err != nil
			for _, m := range append(matches, w.asSpelled(op, how.Through, matches)...) {
				t.survey(m.spot, how)
			}
		})
	}
	return found
}

func (t tracer) survey(s spot, how Survey) {
	if t.kinds(s.things).Has(how.Kinds) {
		t.add(&t.Touched, s.path)
	}
	if how.Recursive {
		// A program that follows a link at its operand passes over those that it meets below.
		kinds := how.Kinds
		if how.Through {
			kinds &^= Link
		}
		t.addBelow(&t.Touched, s, kinds, 0)
	}
}

// GitDirAbove returns the footprint of work on the books of the repository around a folder.
func (w *World) GitDirAbove(dir string) (found Footprint) {
	w.trace(&found, func(t tracer) {
		for dir = w.Actual(dir, true); locate.IsLiteral(dir) && path.IsAbs(dir); dir = path.Dir(dir) {
			switch gitDir := w.at(below(dir, ".git")); {
			case w.kinds(gitDir.things) == File && w.base.isRepository(dir):
				elsewhere, _ := w.base.gitDirOf(dir)
				t.add(&t.Touched, elsewhere)
				return
			case w.kinds(gitDir.things) != Absent:
				t.add(&t.Touched, gitDir.path)
				return
			case dir == "/":
				t.Partial = gitDir.things.isStale()
				return
			}
		}
		t.Partial = true
	})
	return found
}

// realName undoes underOwnName.
func (b *Base) realName(file string) string {
	own := file
	for path.IsAbs(own) && own != "/" && !b.isOwnWay(own) {
		own = path.Dir(own)
	}
	if !path.IsAbs(own) || own == "/" {
		return file
	}
	return path.Join(b.actual(own), file[len(own):])
}
