package world

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// An Operand is a path or pattern that a program is given.
type Operand struct {
	Path string
	// Slash is set when it ends in one, so that it names a folder, also behind a link.
	Slash bool
	// DotGlob is set when a star also matches hidden names.
	DotGlob bool
	// AnyCase is set when a glob matches names in either case.
	AnyCase bool
	// Maybe is set when the program might not be given it, or only some of its matches.
	Maybe bool
	// Swept is set when it is one of all the files in a folder.
	Swept bool
	// InTurn is set when the program may be given its matches one at a time, as those of a loop's variable.
	InTurn bool
	// SparesGit is set when a search for it stays out of .git folders, as a formatter's does.
	SparesGit bool
}

// A match is one file that an operand names.
type match struct {
	spot
	// written is the path before links were followed.
	written string
	// maybe is set when the operand might not name it.
	maybe bool
}

// Glob returns the paths that a pattern matches, and whether they are surely all and surely there.
func (w *World) Glob(pattern Operand) (paths []string, sure bool, err error) {
	matches, sure, err := w.match(pattern, false)
	for _, m := range matches {
		if kinds := w.kinds(m.things); kinds != Absent {
			paths, sure = append(paths, m.written), sure && !m.maybe && !kinds.Has(Absent) && locate.IsLiteral(m.written)
		}
	}
	return slices.Compact(paths), sure && err == nil, err
}

// match expands an operand as the shell does. A path without a glob yields its
// spot even if nothing is there. complete is false if there may be other matches
// that the source has made unseen.
func (w *World) match(op Operand, through bool) (matches []match, complete bool, err error) {
	if !path.IsAbs(op.Path) {
		return nil, false, errUnknown
	}
	m := matcher{World: w, Operand: op, through: through || op.Slash, complete: true}
	m.expand("/", split(op.Path), op.Maybe, false)
	return m.found, m.complete, m.err
}

type matcher struct {
	*World
	Operand
	through  bool
	found    []match
	complete bool
	err      error
}

// expand matches names below a folder. globbed is set once the result has to exist.
func (m *matcher) expand(dir string, names []string, maybe, globbed bool) {
	if len(names) == 0 {
		m.add(dir, maybe, globbed)
		return
	}
	name, rest := names[0], names[1:]
	if locate.IsLiteral(name) && !m.hasUnknownNames {
		m.expand(below(dir, name), rest, maybe, globbed)
		return
	}
	folders, doubtful := m.resolve(dir, true)
	m.complete = m.complete && !doubtful
	for _, folder := range folders {
		switch own := m.child(folder.node, name); {
		case locate.IsLiteral(name):
			for _, lookalike := range m.lookalikes(folder.node, name) {
				m.expand(below(dir, lookalike), rest, true, true)
			}
			m.expand(below(dir, name), rest, maybe, globbed)
		case own != nil && own.things != nil && locate.IsOneName(name) && !m.kinds(own.things).Has(Absent):
			m.expand(below(dir, name), rest, maybe, globbed) // the source has made it under this unknown name
		case locate.IsDeep(name):
			m.search(dir, names, maybe)
		default:
			m.list(dir, folder, names, maybe)
		}
	}
}

func (m *matcher) list(dir string, folder spot, names []string, maybe bool) {
	entries, err := m.entries(folder)
	m.err = cmp.Or(m.err, err)
	m.complete = m.complete && !folder.things.isStale() && m.kinds(folder.things) != Anything
	unknown := locate.HasUnknown(names[0])
	for _, entry := range entries {
		name := path.Base(entry.path)
		if literal := locate.IsLiteral(name); !literal && locate.MayOverlap(names[0], name) ||
			literal && m.mayName(names[0], name) {
			m.expand(below(dir, name), names[1:], maybe || unknown || !literal, true)
		}
	}
}

func (m *matcher) mayName(pattern, name string) bool {
	return locate.MayName(pattern, name, m.DotGlob) || m.AnyCase && locate.MayName(strings.ToLower(pattern), strings.ToLower(name), m.DotGlob)
}

// search matches a name that stands for any number of folders. Which of those files a program takes is not known.
func (m *matcher) search(dir string, names []string, maybe bool) {
	m.complete = false
	rest := names[1:]
	err := m.Walk(dir, Walking{Links: FirstLink}, func(f Found) bool {
		inner := split(f.Path[len(dir):])
		switch {
		case m.SparesGit && f.Depth > 0 && path.Base(f.Path) == ".git":
			return false
		case len(rest) > 0 && f.Kinds.Has(Folder) && (f.Depth > 0 || names[0] == "**"):
			m.DotGlob = true
			m.expand(f.Path, rest, true, true)
		case len(rest) == 0 && f.Depth > 0 && (names[0] == "**" || locate.MayName(names[0], strings.Join(inner, "/"), true)):
			m.add(f.Path, maybe || names[0] != "**", true)
		}
		return true
	})
	m.err = cmp.Or(m.err, err)
}

func (m *matcher) add(file string, maybe, globbed bool) {
	spots, doubtful := m.resolve(file, m.through)
	if len(spots) == 0 && doubtful {
		m.err = cmp.Or(m.err, errUnknown)
	}
	for _, s := range spots {
		if kinds := m.kinds(s.things); !globbed || kinds.Has(Folder) || !m.Slash && kinds != Absent {
			m.found = append(m.found, match{s, file, maybe || len(spots) > 1})
		}
	}
}
