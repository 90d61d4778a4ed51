package world

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func within(file, dir string) bool { return effect.Within(file, dir) }

func (b *Base) inWorkspace(file string) bool {
	return b.Layout.FolderOf(glob.Unquote(file)) != ""
}

// standingOf says what could bring back a file of the disk that is no build output.
func (b *Base) standingOf(file string) (effect.Standing, effect.Work, error) {
	standing, work := effect.OnlyCopy, effect.UntrackedFile
	if root := b.rootOf(path.Dir(file)); root != "" {
		s := b.statusOf(root)
		switch c, changed := s.changeAt(file); {
		case s.err != nil:
			return 0, 0, s.err
		case !s.isTracked(file) && s.isIgnored(file):
			work = effect.IgnoredFile
		case !s.isTracked(file):
		case !changed:
			return effect.Committed, 0, nil
		case c.edited == '.':
			standing, work = effect.Indexed, effect.EditedFile
		default:
			work = effect.EditedFile
		}
	}
	if b.wasMade(file) {
		standing = effect.Made
	}
	return standing, work, nil
}

// isData goes by names. Deep within an ignored tree, which is likely to be someone else's code, a folder's name says nothing.
func (b *Base) isData(file string, work effect.Work) bool {
	if effect.IsDatabaseName(file) {
		return true
	}
	for dir := path.Dir(file); !b.isOwnWay(dir); dir = path.Dir(dir) {
		isDeep := func() bool {
			return b.statusOf(b.rootOf(path.Dir(file))).viewOf(file).isIgnored(path.Dir(path.Dir(dir)))
		}
		if effect.IsDataName(path.Base(dir)) && (work != effect.IgnoredFile || !isDeep()) {
			return true
		}
	}
	return false
}

// workOfOutput says whether git ignores some build output. It is not asked about a tool's own folder.
func (b *Base) workOfOutput(file string) effect.Work {
	if slices.ContainsFunc(split(file), isToolFolder) {
		return effect.IgnoredFile
	}
	if root := b.rootOf(path.Dir(file)); root != "" && b.statusOf(root).isIgnored(file) {
		return effect.IgnoredFile
	}
	return effect.UntrackedFile
}

func (b *Base) wasMade(file string) bool {
	for file = glob.Unquote(file); len(b.Made) > 0 && len(file) > 1; file = path.Dir(file) {
		if b.Made[file] {
			return true
		}
	}
	return false
}

// isToolFolder is true of the names of build output that nobody gives a folder of their own.
func isToolFolder(name string) bool {
	return name == "node_modules" || strings.IndexAny(name, "._") == 0 && name != "_build" && effect.IsRegenerableName(name)
}

// isOutput reports whether a build makes a path again: it is such a folder, or lies in one.
func (b *Base) isOutput(file string) bool {
	if is, seen := b.outputs[file]; seen {
		return is
	}
	is := !b.isOwnWay(file) && (b.isOutput(path.Dir(file)) || b.startsOutput(file))
	if b.kind(file) == Folder {
		remember(&b.outputs, file, is)
	}
	return is
}

// startsOutput goes by a folder's name or by the mark that its tool leaves. Neither counts where git tracks a file, or cannot tell.
func (b *Base) startsOutput(file string) bool {
	dir, name := path.Split(file)
	isFolder := b.kind(file) == Folder
	switch {
	case isFolder && isToolFolder(name):
		return true
	case isFolder && (effect.IsRegenerableName(name) || b.isMarkedAsCache(file)):
	case wordlist.Has(environmentNames, name) && b.kind(dir+"pyvenv.cfg") == File:
	default:
		// What is ignored in a folder such as build is output, although some scripts there are tracked.
		return b.isIgnoredBelowOutputName(file)
	}
	root := b.rootOf(path.Dir(file))
	return !b.isRepository(file) && (root == "" || !b.statusOf(root).tracksWithin(file) && b.statusOf(root).err == nil)
}

// environmentNames are what Python puts in a virtual environment. People keep their own files there too.
const environmentNames = "bin lib lib64 include share etc man Scripts Lib Include pyvenv.cfg .gitignore .lock CACHEDIR.TAG"

func (b *Base) isIgnoredBelowOutputName(file string) bool {
	if b.Layout.Zone(glob.Unquote(path.Dir(file))) != effect.Regenerable {
		return false
	}
	root := b.rootOf(path.Dir(file))
	return root != "" && !b.statusOf(root).isTracked(file) && b.statusOf(root).isIgnored(file)
}

// cacheSignature starts a CACHEDIR.TAG, by the Cache Directory Tagging Specification.
const cacheSignature = "Signature: 8a477f597d28d172789f06886806bc55"

func (b *Base) isMarkedAsCache(dir string) bool {
	names, _ := b.list(dir) // a folder that cannot be listed has no mark
	has := func(name string) bool { return b.kind(dir+"/"+name) != Absent }
	for _, name := range names {
		switch {
		case name == "CACHEDIR.TAG" && b.kind(dir+"/"+name) == File && strings.HasPrefix(b.head(dir+"/"+name), cacheSignature),
			name == "CMakeCache.txt" && !has("CMakeLists.txt"),
			name == "conda-meta" && has("conda-meta/history"),
			path.Base(dir) == "vendor" && (name == "modules.txt" || name == "autoload.php"),
			path.Base(dir) == "Pods" && name == "Manifest.lock":
			return true
		}
	}
	return false
}

// gitDirOf returns where a work tree's index lies, and the work tree whose .git folder holds its
// objects. For a linked work tree or a submodule, that is another.
func (b *Base) gitDirOf(root string) (gitDir, keeper string) {
	if gitDir = below(root, ".git"); b.kind(gitDir) != File {
		return gitDir, root
	}
	named := glob.Quote(strings.TrimSpace(strings.TrimPrefix(b.head(gitDir), "gitdir:")))
	if !path.IsAbs(named) {
		named = path.Join(root, named)
	}
	named = b.underOwnName(named)
	if keeper, _, found := strings.Cut(named, "/.git/"); found {
		return named, keeper
	}
	return gitDir, root
}

// head returns the start of a file, or as much of it as can be read.
func (b *Base) head(file string) string {
	head, _ := b.read(file, 4096)
	return head
}

// WasMade reports whether an earlier command of the conversation has made a path, or a folder above it.
func (w *World) WasMade(file string) bool { return w.base.wasMade(file) }

// WasAbsent reports whether nothing was at a path before the source ran.
func (w *World) WasAbsent(file string) bool { return w.base.kind(file) == Absent }

// InWorkTree reports whether a path lies in a git work tree of the disk. A repository of dotfiles makes no such thing of a home.
func (w *World) InWorkTree(file string) bool {
	root := w.base.rootOf(path.Dir(file))
	return root != "" && !within(w.base.Layout.Home, glob.Unquote(root))
}
