package world

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// A Transfer is a move, copy or link, as mv, cp, ln and rsync make them.
type Transfer struct {
	Verb    Verb
	Sources []Operand
	// Dests are the places that the destination may be.
	Dests []Operand
	// Into is set when the destination has to be a folder, and Onto when it is the new name even if it is one.
	Into, Onto bool
	// Contents is set when the sources' entries go into the destination, and not the sources themselves.
	Contents bool
	// Recursive lets a copy take folders, and links as they are.
	Recursive bool
	// KeepsExisting leaves a file that is in the way.
	KeepsExisting bool
	// Partial is set when some files may be left out, or left alone.
	Partial bool
	// Mirrors is set when a folder loses what its source lacks, and Replaces when a file in
	// the way is unlinked, so that a link there is not followed.
	Mirrors, Replaces bool
	// Excludes are globs for the names that a copy over a folder leaves alone, at any depth.
	Excludes []string
	// OnlyNewer leaves a file that the disk shows to be no older than its source.
	OnlyNewer bool
	// Preserves is set when a folder that is copied over gets the modes and times of its source.
	Preserves bool
	// Backup is the suffix under which a replaced file is kept, unless NumbersBackups is set too.
	Backup         string
	NumbersBackups bool
	// Target is the text of a symbolic link; empty if it is not known.
	Target string
}

// Verb is what a Transfer does.
type Verb uint8

// The verbs.
const (
	Move Verb = iota
	Copy
	SymbolicLink
	HardLink
)

// Transfer makes a move, copy or link.
func (e *Edit) Transfer(t Transfer) {
	var sources []match
	inTurn := false
	for _, op := range t.Sources {
		matches := []match{{written: op.Path, maybe: op.Maybe}}
		if t.Verb != SymbolicLink || !locate.IsLiteral(op.Path) {
			matches = e.matches(op, t.Verb == Copy && !t.Recursive)
		}
		if len(matches) == 0 && e.status == Succeeds {
			e.refuse()
		} else if len(matches) == 0 {
			for _, dest := range t.Dests {
				e.Disturb(locate.FixedPart(dest.Path))
			}
		}
		sources, inTurn = append(sources, matches...), inTurn || op.InTurn && len(matches) > 1
	}
	several := !inTurn && len(slices.DeleteFunc(slices.Clone(sources), func(m match) bool { return m.maybe })) > 1
	for _, source := range sources {
		if source.things != nil {
			source.spot = e.now.at(source.path)
		}
		if t.Verb != SymbolicLink && e.now.kinds(source.things) == Absent && !source.things.isStale() {
			e.refuse(source)
			continue
		}
		for i, dest := range e.landings(&t, source, several) {
			if i > 0 && locate.IsLiteral(dest.path) {
				dest.spot = e.now.at(dest.path) // an earlier landing may lie within this one
			}
			// Given all at once, they would only go into a folder.
			dest.maybe = dest.maybe || source.maybe || inTurn && path.Base(dest.path) != path.Base(source.written)
			e.transfer(&t, source, dest)
		}
	}
}

// landings returns where a source ends up: in the destination if that is a folder, and else in its place.
func (e *Edit) landings(t *Transfer, source match, several bool) (landings []match) {
	for _, dest := range t.Dests {
		landings = append(landings, e.landingsAt(t, dest, source, several)...)
	}
	return landings
}

// destinations expands one that is not spelled out only once, since a program may be given it for each of many files.
func (e *Edit) destinations(given Operand) []match {
	if dests, seen := e.unknownDests[given]; seen {
		for i := range dests {
			dests[i].spot = e.now.at(dests[i].path)
		}
		return dests
	}
	dests := e.ownName(given)
	if locate.IsLiteral(given.Path) || len(dests) == 0 {
		dests = e.matches(given, false)
	} else {
		e.Unlisted(func() { e.Write(Operand{Path: given.Path, Maybe: true}, Replacing, true) }) // the unknown name may be one that is taken
	}
	if len(dests) == 0 {
		e.giveUp("/", errUnknown)
	}
	if !locate.IsLiteral(given.Path) {
		remember(&e.unknownDests, given, dests)
	}
	return dests
}

func (e *Edit) landingsAt(t *Transfer, given Operand, source match, several bool) (landings []match) {
	for _, dest := range e.destinations(given) {
		behind, _ := e.now.resolve(dest.path, true)
		kinds, stale := e.now.kinds(dest.things), dest.things.isStale()
		if len(behind) > 0 && kinds.Has(Link) {
			kinds = e.now.kinds(behind[0].things)
		}
		needsFolder := t.Into || several && !t.Contents
		mayEnter := !t.Onto && (kinds.Has(Folder) || stale && (needsFolder || given.Slash))
		mayLand := t.Onto || !needsFolder && kinds != Folder
		if dest.maybe = dest.maybe || mayEnter && mayLand; dest.maybe {
			e.Doubt()
		}
		for _, folder := range behind {
			if inner := folder; mayEnter {
				if !t.Contents {
					inner = e.now.into(folder, path.Base(source.written))
				}
				landings = append(landings, match{inner, inner.path, dest.maybe})
			}
		}
		switch {
		case mayLand && given.Slash && !t.Contents && (t.Verb > Copy || !e.now.kinds(source.things).Has(Folder)):
			e.refuseUnless(mayEnter, dest)
		case mayLand:
			landings = append(landings, dest)
		default:
			e.refuseUnless(mayEnter, dest)
		}
	}
	return landings
}

func (e *Edit) refuseUnless(works bool, cause match) {
	if !works {
		e.refuse(cause)
	}
}

func (e *Edit) transfer(t *Transfer, source, dest match) {
	if !e.hasFolderAbove(&dest) {
		return
	}
	if t.Verb > Copy {
		e.backUp(t, dest)
		e.link(t, source, dest)
		return
	}
	kinds := e.now.kinds(source.things)
	switch {
	case dest.path == source.path && t.KeepsExisting:
		e.Doubt() // some versions pass over it, and others fail
	case within(dest.path, source.path) && (t.Verb == Move || dest.path == source.path):
		e.refuse(source, dest)
	case within(dest.path, source.path):
		e.Doubt() // cp copies a folder into itself in part, and fails
		e.now = e.now.Disturb(dest.path)
	case t.Verb == Move:
		e.move(t, source, dest)
	case kinds == Folder && !t.Recursive:
		e.refuse(source)
	default:
		dest.maybe = dest.maybe || kinds.Has(Folder) && !t.Recursive
		e.copy(t, source, dest, 0)
	}
}

// clash reports whether one of a source and its destination is surely a folder, and the other surely something else.
func (e *Edit) clash(source, dest match) bool {
	a, b := e.now.kinds(source.things), e.now.kinds(dest.things)
	return a == Folder && !b.Has(Folder|Absent) || b == Folder && !a.Has(Folder|Absent)
}

// carried returns what arrives from a source, and whether it may be missing.
func (e *Edit) carried(source match) (n *node, mayLack bool) {
	n = source.subtree()
	if kinds := e.now.kinds(n.things); kinds == Absent {
		return &node{things: e.fresh(Present)}, true // unseen code has made it, if anything has
	} else if !kinds.Has(Absent) {
		return n, false
	}
	n.things = slices.DeleteFunc(slices.Clone(n.things), func(t thing) bool { return e.now.kindOf(t) == Absent })
	return n, true
}

func (e *Edit) move(t *Transfer, source, dest match) {
	there := e.now.kinds(dest.things)
	if e.clash(source, dest) {
		e.refuse(source, dest)
		return
	}
	if e.spares(t, source, dest) {
		return
	}
	e.backUp(t, dest)
	if there == Folder {
		may, sure := e.now.isEmptyFolder(dest.spot)
		if e.refuseUnless(may, dest); !may {
			return
		}
		dest.maybe = dest.maybe || !sure
	}
	if t.KeepsExisting && there != Absent {
		if e.Doubt(); !there.Has(Absent) && !dest.things.isStale() {
			return
		}
		dest.maybe = true
	}
	n, mayLack := e.carried(source)
	stays := dest.maybe || t.Partial && there != Absent || there.Has(Folder) && there != Folder
	if mayLack || stays {
		e.Doubt()
	}
	if !t.KeepsExisting {
		e.overwrite(dest.spot)
	}
	e.put(dest.spot, n, stays || mayLack)
	e.put(e.now.at(source.path), gone(), stays)
}

func (e *Edit) copy(t *Transfer, source, dest match, depth int) {
	if t.Replaces || t.Recursive && e.now.kinds(source.things).Has(Folder|Link) {
		e.copyOnto(t, source, dest, depth)
		return
	}
	behind, _ := e.now.resolve(dest.path, true)
	for _, s := range behind {
		if s.path != dest.path && e.now.kinds(s.things) == Absent || s.path == source.path {
			e.refuse(source, dest) // cp writes neither through a broken link nor onto the source
		} else {
			e.copyOnto(t, source, match{s, dest.written, dest.maybe || len(behind) > 1}, depth)
		}
	}
}

func (e *Edit) copyOnto(t *Transfer, source, dest match, depth int) {
	kinds, there := e.now.kinds(source.things), e.now.kinds(dest.things)
	n, mayLack := e.carried(source)
	if mayLack && depth == 0 {
		e.Doubt()
	}
	maybe := dest.maybe || mayLack || t.Partial
	switch {
	case there == Absent:
		e.put(dest.spot, n, maybe)
	case kinds.Has(Folder) && there.Has(Folder):
		dest.maybe = dest.maybe || mayLack
		e.merge(t, source, dest, depth)
	case e.clash(source, dest) && !t.Replaces:
		e.refuse(source, dest)
	case there == Folder && !t.Mirrors:
		e.Doubt()
		e.now = e.now.Disturb(dest.path)
	case t.KeepsExisting:
		if e.Doubt(); there.Has(Absent) {
			e.put(dest.spot, n, true)
		}
	case !e.spares(t, source, dest):
		e.backUp(t, dest)
		e.replace(dest.spot, n, maybe)
	}
}

// merge copies a folder over one that is there.
func (e *Edit) merge(t *Transfer, source, dest match, depth int) {
	entries, err := e.now.entries(source.spot)
	if err != nil || depth > maxDepth {
		e.giveUp(dest.path, cmp.Or(err, errTooMany))
		e.Distrust(dest.path)
		return
	}
	if t.Preserves {
		e.traceTouch(dest.path)
	}
	if t.Mirrors {
		old, err := e.now.entries(dest.spot)
		if err != nil {
			e.giveUp(dest.path, err)
		}
		for _, entry := range slices.DeleteFunc(old, t.excludes) {
			if kinds := e.now.kinds(e.now.into(source.spot, path.Base(entry.path)).things); kinds.Has(Absent) {
				e.replace(entry, gone(), dest.maybe || t.Partial || kinds != Absent)
			}
		}
	}
	for _, entry := range slices.DeleteFunc(entries, t.excludes) {
		inner := e.now.at(below(dest.path, path.Base(entry.path)))
		e.copy(t, match{spot: entry}, match{inner, inner.path, dest.maybe}, depth+1)
	}
	if !e.now.isSettled(source.spot) {
		e.now = e.now.Disturb(dest.path)
	}
}

func (t *Transfer) excludes(s spot) bool {
	return slices.ContainsFunc(t.Excludes, func(pattern string) bool {
		return glob.Match(strings.TrimSuffix(pattern, "/"), glob.Unquote(path.Base(s.path)))
	})
}

// link takes a hard link for a symbolic one. A write through either reaches the
// source, and neither is counted on as a copy.
func (e *Edit) link(t *Transfer, source, dest match) {
	made := thing{kind: Link, target: t.Target}
	if t.Verb == HardLink {
		made = thing{kind: Link, target: source.path, stale: true}
	}
	switch there := e.now.kinds(dest.things); {
	case there == Absent:
		e.put(dest.spot, &node{things: things{made}}, dest.maybe)
	case there.Has(Absent|Folder) && there != Folder:
		e.Doubt()
		if !t.KeepsExisting {
			e.overwrite(dest.spot)
		}
		e.put(dest.spot, &node{things: things{made}}, true)
	case t.KeepsExisting || there == Folder:
		e.refuse(dest)
	default:
		e.replace(dest.spot, &node{things: things{made}}, dest.maybe)
	}
}

// WithCopy returns the world in which a file that the source has just written holds what another did in an earlier world.
func (w *World) WithCopy(file string, earlier *World, source string) *World {
	to, _ := w.resolve(file, true)
	from, _ := earlier.resolve(source, true)
	if len(to) != 1 || len(from) != 1 || len(to[0].things) != 1 || to[0].things[0].kind != File || w.kinds(from[0].things) != File {
		return w
	}
	n := to[0].subtree()
	n.things = from[0].things
	return w.withNode(to[0].path, n)
}
