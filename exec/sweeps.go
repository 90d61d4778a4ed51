package exec

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// A tally counts files, by whether they lie under a hidden name of their landmark.
type tally struct{ Plain, Hidden int }

// takesMostOf reports whether four in five of a folder's plain or hidden files are counted, of at least three.
func (t tally) takesMostOf(all tally, hiddenToo bool) bool {
	most := func(part, whole int) bool { return whole >= 3 && 5*part >= 4*whole }
	return most(t.Plain, all.Plain) || (hiddenToo && most(t.Hidden, all.Hidden))
}

func (t tally) plus(files int, areHidden bool) tally {
	if areHidden {
		return tally{t.Plain, t.Hidden + files}
	}
	return tally{t.Plain + files, t.Hidden}
}

type sweep struct {
	kind   effect.Kind
	folder string
}

// noteSweeps says what the effects on single files add up to: a folder with what is in it, or a whole landmark.
func (o *observer) noteSweeps() {
	tallies, last, filled := map[sweep]tally{}, map[sweep]*event{}, map[sweep]bool{}
	var order []sweep
	spread := map[sweep]bool{}
	gone := o.filesGoneByFolder()
	for _, e := range o.events {
		if e.Kind != effect.Delete && e.Kind != effect.Move && e.Kind != effect.Chmod && e.Kind != effect.Chown {
			continue
		}
		filled[sweep{e.Kind, path.Dir(e.Target.Path)}] = true
		s := sweep{e.Kind, o.landmarkAbove(e.Target.Path)}
		if last[s] == nil {
			order = append(order, s)
		} else if entryOf(s.folder, last[s].Target.Path) != entryOf(s.folder, e.Target.Path) {
			spread[s] = true
		}
		last[s] = e
		files := 1
		if e.Kind == effect.Move {
			files = max(files, gone[e.Target.Path])
		}
		if !e.isFolder {
			tallies[s] = tallies[s].plus(files, strings.HasPrefix(entryOf(s.folder, e.Target.Path), "."))
		}
	}
	for _, e := range o.events {
		if filled[sweep{e.Kind, e.Target.Path}] {
			e.Target.Recursive, e.Target.Covers = true, o.layout.Landmark(e.Target.Path)
		} else if e.Kind == effect.Delete && e.isFolder {
			e.Traits |= effect.OnlyEmpty
		}
	}
	for _, s := range order {
		// A home's hidden files are its keys and settings.
		if mark := o.layout.Landmark(s.folder); spread[s] && tallies[s].takesMostOf(o.census[s.folder], mark == effect.HomeDir) {
			last[s].Target.Recursive, last[s].Target.Covers = true, max(mark, last[s].Target.Covers)
		}
	}
}

// filesGoneByFolder counts what has left each folder, since one rename can take a whole tree.
func (o *observer) filesGoneByFolder() map[string]int {
	gone := map[string]int{}
	for file, change := range o.Evidence.Changes {
		for ; change.How == evidence.Deleted && !change.IsFolder && file != "/"; file = path.Dir(file) {
			gone[path.Dir(file)]++
		}
	}
	return gone
}

func (o *observer) landmarkAbove(file string) string {
	for {
		file = path.Dir(file)
		if _, counted := o.census[file]; counted || file == "/" {
			return file
		}
	}
}

// entryOf returns the name in a folder under which a file lies.
func entryOf(folder, file string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(file[len(folder):], "/"), "/")
	return name
}
