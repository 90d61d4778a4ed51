package world

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// An Entry is what may be at a path.
type Entry struct {
	Kinds Kind
	// Stale is set when unseen code may have changed that.
	Stale bool
}

// Is reports whether the path surely is of one of the kinds.
func (e Entry) Is(kinds Kind) bool { return !e.Stale && e.Kinds&^kinds == 0 }

// Look returns what is at a path. through is set when a link at its end is followed.
func (w *World) Look(file string, through bool) Entry {
	if w.base == nil || !path.IsAbs(file) {
		return Entry{Kinds: Anything}
	}
	var entry Entry
	spots, stale := w.resolve(file, through)
	for _, s := range spots {
		kinds := w.kinds(s.things)
		if through && kinds.Has(Link) && kinds != Anything {
			kinds &^= Link
		}
		entry.Kinds |= kinds
		stale = stale || s.things.isStale() || w.hasLookalikeAbove(s.path)
	}
	return Entry{cmp.Or(entry.Kinds, Anything), stale}
}

// hasLookalikeAbove reports whether the source has made something under an unknown name that could be one of the path's.
func (w *World) hasLookalikeAbove(file string) bool {
	n := w.local
	for _, name := range split(file) {
		if len(w.lookalikes(n, name)) > 0 {
			return true
		}
		if n = w.child(n, name); n == nil {
			break
		}
	}
	return false
}

func (w *World) lookalikes(dir *node, name string) (names []string) {
	if !w.hasUnknownNames {
		return nil
	}
	w.eachChild(dir, func(other string, child *node) {
		if other != name && !locate.IsLiteral(other) && !nothing.same(child.things) && locate.MayName(other, name, true) {
			names = append(names, other)
		}
	})
	return names
}

// Actual returns where a path leads through links; the path itself if that is not one place.
func (w *World) Actual(file string, through bool) string {
	if spots, _ := w.resolve(file, through); len(spots) > 0 {
		return spots[len(spots)-1].path
	}
	return file
}

// resolve returns the spots that a path leads to, and whether a link on the way
// is in doubt. There are several where something may or may not be a link, and
// none at a loop of links.
func (w *World) resolve(file string, through bool) (spots []spot, doubtful bool) {
	budget := maxLinks
	var walk func(s spot, names []string)
	walk = func(s spot, names []string) {
		for i, name := range names {
			dir := s.path
			s = w.into(s, name)
			if i == len(names)-1 && !through {
				break
			}
			kinds := w.kinds(s.things)
			if !kinds.Has(Link) || kinds == Anything {
				continue
			}
			var targets []string
			for _, t := range s.things {
				if w.kindOf(t) == Link {
					targets = append(targets, w.targetOf(t, dir))
				}
			}
			if doubtful = doubtful || s.things.isStale() || slices.Contains(targets, ""); kinds != Link {
				stays := s
				stays.things = slices.DeleteFunc(slices.Clone(s.things), func(t thing) bool { return w.kindOf(t) == Link })
				walk(stays, names[i+1:])
			}
			for _, target := range targets {
				if budget--; budget >= 0 && target != "" {
					walk(w.at("/"), slices.Concat(split(target), names[i+1:]))
				}
			}
			return
		}
		spots = append(spots, s)
	}
	w.spend(4)
	walk(w.at("/"), split(file))
	return spots, doubtful
}

// targetOf returns the absolute path that a link in a folder points at; "" if that is not known.
func (w *World) targetOf(link thing, dir string) string {
	target := link.target
	if link.kind == 0 {
		target = w.base.linkTarget(link.origin.name)
	}
	switch {
	case target == "":
		return ""
	case !path.IsAbs(target):
		target = path.Join(dir, target)
	}
	return w.base.underOwnName(path.Clean(target))
}

// Stat describes what is at a path, behind any links, if that is something of the disk, and as it was there.
func (w *World) Stat(file string) (origin string, info fs.FileInfo, err error) {
	spots, _ := w.resolve(file, true)
	for _, s := range spots {
		for _, t := range s.things {
			if t.origin.store == onDisk && shows(t.origin.name) && w.kindOf(t) != Absent {
				info, err = w.base.stat(t.origin.name)
				return t.origin.name, info, err
			}
		}
	}
	return "", nil, fs.ErrNotExist
}

// Read returns up to limit bytes from the start of a regular file, given its origin.
func (w *World) Read(origin string, limit int64) (string, error) { return w.base.read(origin, limit) }

// entries returns what may be in a folder, in the order of the names.
func (w *World) entries(dir spot) ([]spot, error) {
	var names []string
	var failure error
	for _, t := range dir.things {
		if t.kind == 0 && w.kindOf(t).Has(Folder) {
			listed, err := w.base.list(t.origin.name)
			names = append(names, listed...)
			if locate.IsLiteral(t.origin.name) {
				failure = cmp.Or(failure, err)
			}
		}
	}
	if dir.node != nil || len(dir.things) > 1 {
		w.eachChild(dir.node, func(name string, _ *node) { names = append(names, name) })
		slices.Sort(names)
		names = slices.Compact(names)
	}
	w.spend(1 + len(names)/16)
	spots := make([]spot, 0, len(names))
	for _, name := range names {
		if s := w.into(dir, name); w.kinds(s.things) != Absent {
			spots = append(spots, s)
		}
	}
	return spots, failure
}

// IsEmpty reports whether a file or folder may be empty, and whether it surely is.
func (w *World) IsEmpty(file string) (may, sure bool) {
	spots, _ := w.resolve(file, false)
	if len(spots) != 1 {
		return true, false
	}
	s := spots[0]
	if w.kinds(s.things) == Folder {
		return w.isEmptyFolder(s)
	}
	if t := s.things[0]; len(s.things) == 1 && t.kind == 0 && t.altered == 0 && w.kindOf(t) == File {
		if info, err := w.base.stat(t.origin.name); err == nil {
			return info.Size() == 0, info.Size() == 0 && !t.stale
		}
	}
	return w.kinds(s.things).Has(File | Folder), false
}

// isEmptyFolder reports whether a folder may be empty, and whether it surely is.
func (w *World) isEmptyFolder(dir spot) (may, sure bool) {
	entries, err := w.entries(dir)
	for _, entry := range entries {
		if !w.kinds(entry.things).Has(Absent) && !entry.things.isStale() {
			return false, false
		}
	}
	return true, len(entries) == 0 && err == nil && w.isSettled(dir)
}

// isSettled reports whether a folder holds just what entries returns.
func (w *World) isSettled(dir spot) bool {
	return w.kinds(dir.things) == Folder && !dir.things.isStale()
}
