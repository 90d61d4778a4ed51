package interp

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/trie"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A file is what the source has made of a path.
type file struct {
	// content is nil if the source has not written it.
	content value.Value
	link    *locate.Path
	isDir   bool
	pipe    *namedPipe
	// made is set for a folder that the source has made, and absent for a path that it has found missing.
	made, absent bool
	// maybe is set when some paths through the source leave the file as it was.
	maybe bool
}

func (in *interp) joinFiles(_ int, a, b *file) *file {
	in.spend(2)
	if a == nil {
		a, b = b, a
	}
	joined := *a
	if b == nil {
		joined.maybe = true
	} else {
		joined.content = a.content.Union(b.content)
		joined.absent = a.absent && b.absent
		joined.isDir = a.isDir || b.isDir
		joined.maybe = a.maybe || b.maybe || a.isDir != b.isDir
		if joined.link == nil {
			joined.link = b.link
		}
	}
	if joined.maybe == a.maybe && joined.absent == a.absent && joined.isDir == a.isDir && joined.link == a.link &&
		joined.content.Equal(a.content) {
		return a
	}
	return &joined
}

func (in *interp) fileAt(key string) *file {
	if in.st.world == nil {
		return nil
	}
	if slot, ok := in.names.Find(in.host + "\n" + key); ok {
		return in.st.world.Get(slot)
	}
	return nil
}

func (in *interp) setFile(key string, f *file) {
	in.spend(2)
	st := in.edit()
	st.world = st.world.With(in.names.Slot(in.host+"\n"+key), f)
}

// maxLinks bounds a chain of symbolic links, and the folders searched for one.
const maxLinks = 32

// place resolves an anchored word, through the links that the source has made.
func (in *interp) place(word value.Word, through bool) locate.Path {
	in.spendOn(value.Value{word})
	p := in.paths.Resolve(word, in.unsure)
	if !in.hasLinks {
		return p
	}
	prefix := p.Key()
	for range maxLinks {
		if f := in.fileAt(prefix); f != nil && f.link != nil {
			if followed, ok := p.Follow(prefix, *f.link, through); ok {
				p, prefix = followed, followed.Key()
				continue
			}
		}
		if prefix = path.Dir(prefix); len(prefix) <= 1 {
			break
		}
	}
	return p
}

// places returns where a name leads when nothing goes wrong.
func (in *interp) places(name value.Field, through bool) []locate.Path {
	if name.Empty() {
		return nil
	}
	var places []locate.Path
	for i, anchored := range in.anchor(name) {
		if anchored.When == nil || i == 0 {
			places = append(places, in.place(anchored.Word, through))
		}
	}
	return places
}

// mark records what has been learnt of a path that the source has not written.
func (in *interp) mark(name value.Field, learnt file) {
	if places := in.places(name, true); len(places) == 1 {
		if old := in.fileAt(places[0].Key()); old == nil || (old.content == nil && !old.made) || learnt.made {
			in.setFile(places[0].Key(), &learnt)
		}
	}
}

// isOwn reports whether the source has written or made a path itself.
func (in *interp) isOwn(p locate.Path) bool {
	f := in.fileAt(p.Key())
	return f != nil && (f.content != nil || f.made)
}

func (in *interp) isAbsent(p locate.Path) bool {
	f := in.fileAt(p.Key())
	exact, isExact := p.Exact()
	return (f != nil && f.absent && !f.maybe) || (isExact && in.isAbsentOnDisk(exact))
}

// isDir reports whether a path is a folder: surely, or at least as the source intends.
func (in *interp) isDir(p locate.Path) (intended, sure bool) {
	if exact, ok := p.Exact(); ok {
		layout := in.config.Layout
		standard := layout.Landmark(exact) != effect.NoLandmark
		usual := standard && (exact == "/" || exact == "/tmp" || !strings.Contains(exact[1:], "/") || exact == layout.Home)
		if usual || effect.Within(in.config.Cwd, exact) || effect.Within(layout.Workspace, exact) {
			return true, true
		}
		if was, sure := in.isDirOnDisk(exact); was && in.fileAt(p.Key()) == nil {
			return true, sure
		}
		intended = standard || effect.Within(locate.ScriptFolder, exact)
	}
	if f := in.fileAt(p.Key()); f != nil && f.isDir {
		return true, !f.maybe
	}
	return intended, false
}

type fileWorld = trie.Trie[file]

func (in *interp) joinWorlds(a, b *fileWorld) *fileWorld { return a.Merge(b, in.joinFiles) }

func withWorldChanges(w, before, after *fileWorld) *fileWorld { return w.WithChanges(before, after) }

// overlap allows for a job that is still changing the world that it started in.
func (in *interp) overlap(before *fileWorld) {
	if in.hasDisk() {
		in.edit().world = in.joinWorlds(in.st.world, before)
	}
}

// Glob returns the paths that an absolute pattern matches, and whether that is all of them.
func (p *process) Glob(pattern string) (paths []string, whole bool) {
	if !p.in.hasDisk() {
		return nil, false
	}
	disk := locate.Disk{FS: p.in.config.Disk, Layout: p.in.config.Layout, Spend: func() { p.in.spend(diskCost) }}
	for _, match := range disk.Matches(p.in.paths.Resolve(value.Pattern(pattern), 0), false) {
		file, _ := match.Exact()
		paths = append(paths, file)
	}
	return paths, true
}
