package world

import (
	"io/fs"
	"path"
	"strconv"

	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// These are the steps from which the catalog builds a program's work, file by file, where a footprint is kept.

// A Member is a file in an archive.
type Member struct {
	Name string
	Kind Kind
}

// Names returns those in a folder, as keys. It loses track if there may be more.
func (e *Edit) Names(dir string) (names []string) {
	spots, _ := e.now.resolve(dir, true)
	for _, s := range spots {
		entries, err := e.now.entries(s)
		if err != nil || e.now.kinds(s.things) == Anything || len(split(dir)) >= maxDepth {
			e.LoseTrack()
			continue
		}
		for _, entry := range entries {
			names = append(names, path.Base(entry.path))
		}
	}
	return names
}

// Intact is Stat for a regular file that is known to hold what the disk has.
func (w *World) Intact(file string) (origin string, info fs.FileInfo, ok bool) {
	spots, _ := w.resolve(file, true)
	if len(spots) != 1 || len(spots[0].things) != 1 || spots[0].things[0].altered != 0 {
		return "", nil, false
	}
	origin, info, err := w.Stat(file)
	return origin, info, err == nil && info.Mode().IsRegular()
}

// Plant makes a folder if there is none, or a file or link in place of any that is there. It makes the folders above too.
func (e *Edit) Plant(file string, kind Kind) {
	if kind == Folder {
		if e.now.Look(file, true).Kinds != Folder {
			e.MakeFolder(Operand{Path: file}, true)
		}
		return
	}
	e.Plant(path.Dir(file), Folder)
	spots, _ := e.now.resolve(file, false)
	for _, s := range spots {
		if e.now.kinds(s.things) == Folder {
			e.refuse(match{spot: s})
		} else if e.hasFolderAbove(&match{spot: s}) {
			e.replace(s, &node{things: e.fresh(kind)}, len(spots) > 1)
		}
	}
}

// WriteSome writes files of which only a pattern for the names is known.
func (e *Edit) WriteSome(pattern string) {
	if !path.IsAbs(pattern) {
		e.LoseTrack()
		return
	}
	e.Unlisted(func() { e.Write(Operand{Path: pattern, Maybe: true}, Replacing, false) })
	if e.now.Look(path.Dir(pattern), true).Kinds.Has(Folder) {
		e.traceTouch(e.now.Actual(pattern, false))
	}
}

// backUp keeps a file that a transfer replaces.
func (e *Edit) backUp(t *Transfer, dest match) {
	if t.Backup == "" || t.KeepsExisting || !e.now.kinds(dest.things).Has(File|Link) || !locate.IsLiteral(dest.path) {
		return
	}
	kept := e.now.at(dest.path + t.Backup)
	for number := 1; t.NumbersBackups; number++ {
		if kept = e.now.at(dest.path + ".~" + strconv.Itoa(number) + "~"); e.now.kinds(kept.things).Has(Absent) {
			break
		}
	}
	e.replace(kept, dest.subtree(), dest.maybe)
}

// spares reports whether a transfer leaves a file alone because it is up to date.
func (e *Edit) spares(t *Transfer, source, dest match) bool {
	if !t.OnlyNewer {
		return false
	}
	_, from, isKnown := e.now.Intact(source.path)
	origin, to, isKnownToo := e.now.Intact(dest.path)
	return isKnown && isKnownToo && origin == dest.path && !from.ModTime().After(to.ModTime())
}
