package world

import (
	"path"
	"slices"
)

// copies are the places that the source has put content in, by its origin.
type copies struct {
	grafts         map[origin][]string
	saved, indexed map[origin][]things
}

func (c *collector) allCopies() *copies {
	if c.copies != nil {
		return c.copies
	}
	c.copies = &copies{map[origin][]string{}, map[origin][]things{}, map[origin][]things{}}
	c.after.eachChange("/", func(s spot) {
		for _, t := range s.things {
			if t.origin.store != 0 && t.origin != (origin{onDisk, s.path}) {
				c.copies.grafts[t.origin] = append(c.copies.grafts[t.origin], s.path)
			}
		}
	})
	into := func(index map[origin][]things) func(things) {
		return func(content things) {
			for _, t := range content {
				index[t.origin] = append(index[t.origin], content)
			}
		}
	}
	for root, b := range c.after.repositories {
		if c.survives(root) {
			b.eachSaved(into(c.copies.saved))
			b.index.each(into(c.copies.indexed))
		}
	}
	return c.copies
}

// isCopy reports whether some things surely keep one that was among others. Where
// the others were in doubt, so is a copy of them, but in the same way.
func isCopy(copied things, t thing, among things) bool {
	return !slices.ContainsFunc(copied, func(other thing) bool { return !other.keeps(t) }) || copied.same(among)
}

// inFile reports whether a thing that was at a spot is surely still in some file.
func (c *collector) inFile(t thing, was spot) bool {
	holds := func(file string) bool {
		among := was.things
		// After a move that may not have happened, both of its ends are in doubt, but only one of them has the file.
		if file == was.path || c.after.kinds(among).Has(Absent) {
			among = nil
		}
		return isCopy(c.after.at(file).things, t, among)
	}
	grafts := c.allCopies().grafts
	if t.origin.store != onDisk {
		return slices.ContainsFunc(grafts[t.origin], holds)
	}
	for dir := t.origin.name; len(grafts) > 0 && dir != "/"; dir = path.Dir(dir) {
		for _, at := range grafts[origin{onDisk, dir}] {
			if holds(at + t.origin.name[len(dir):]) {
				return true
			}
		}
	}
	return holds(t.origin.name)
}

// survives reports whether a repository's objects and index are still there.
func (c *collector) survives(root string) bool {
	gitDir, keeper := c.after.base.gitDirOf(root)
	isKept := func(file string) bool { return c.inFile(asOnDisk(file)[0], spot{}) }
	return c.after.base.kind(gitDir) != Folder ||
		!slices.Contains(c.broken, keeper) && isKept(below(keeper, ".git/objects")) && (keeper == root || isKept(gitDir+"/index"))
}

// eachChange visits the spots at or below a path whose things are not just what the base has there.
func (w *World) eachChange(dir string, visit func(spot)) {
	var descend func(s spot, isOwn bool)
	descend = func(s spot, isOwn bool) {
		w.spend(1)
		if isOwn && !s.things.isUnchanged(s.path) {
			visit(s)
		}
		w.eachChild(s.node, func(name string, child *node) { descend(w.into(s, name), child.things != nil) })
	}
	descend(w.at(dir), true)
}

// eachGraft visits the paths that something of the disk has been moved or copied to.
func (w *World) eachGraft(visit func(at, from string)) {
	w.eachChange("/", func(s spot) {
		for _, t := range s.things {
			if t.origin.store == onDisk && t.origin.name != s.path {
				visit(s.path, t.origin.name)
			}
		}
	})
}
