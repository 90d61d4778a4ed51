package world

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

// ErrNotAsOnDisk is returned for a file whose content the disk cannot tell.
var ErrNotAsOnDisk = errors.New("the source may have changed the file")

// Original returns the text of a regular file, if all that can be at a path is that file as the disk has it,
// apart from what the source has appended.
// The error is fs.ErrNotExist if nothing can be there. stale is set when unseen code may have changed it.
func (w *World) Original(file string, limit int64) (text string, stale bool, err error) {
	spots, doubtful := w.resolve(file, true)
	if len(spots) != 1 || doubtful || w.hasLookalikeAbove(spots[0].path) {
		return "", false, ErrNotAsOnDisk
	}
	ts := spots[0].things.with(believed)
	stale = spots[0].things.isStale()
	if len(ts) != 1 || ts[0].kind != 0 || ts[0].origin.store != onDisk || ts[0].altered == rewritten {
		return "", stale, ErrNotAsOnDisk
	}
	name := ts[0].origin.name
	if kind := w.base.kind(name); kind == Absent {
		return "", stale, fs.ErrNotExist
	} else if kind != File {
		return "", stale, ErrNotAsOnDisk
	}
	if text, err = w.base.read(name, limit+1); err != nil || int64(len(text)) > limit {
		return "", stale, ErrNotAsOnDisk
	}
	return text, stale, nil
}

// A search for secrets runs before most calls of an agent, so it reads only so many folders and names.
const (
	maxFoldersSearched = 2_000
	maxNamesSearched   = 30_000
)

// Search visits what the disk has below a folder, nearest first, and reports whether that was all. visit is given plain
// paths from the folder, and says whether to enter one. It follows no link, and leaves out .git and what only tools fill.
func (w *World) Search(dir string, visit func(relative string, isFolder bool) bool) (whole bool) {
	root, info, err := w.Stat(dir)
	if err != nil || !info.IsDir() {
		return err == nil || hidesNothing(err)
	}
	queue, names := []string{""}, 0
	for read := 0; read < len(queue); read++ {
		if read == maxFoldersSearched || names > maxNamesSearched {
			return false
		}
		entries, err := fs.ReadDir(w.base.Disk, path.Join(diskName(root), queue[read]))
		if err != nil && !hidesNothing(err) {
			return false
		}
		names += len(entries)
		w.spend(1 + len(entries)/16)
		for _, entry := range entries {
			relative := queue[read] + entry.Name()
			if entry.IsDir() && (!shows(below(root, glob.Quote(relative))) || isFilledByTools(entry.Name())) {
				continue
			}
			if visit(relative, entry.IsDir()) && entry.IsDir() {
				queue = append(queue, relative+"/")
			}
		}
	}
	return true
}

// hidesNothing reports whether a program would find no more than a look that has failed so.
func hidesNothing(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist)
}

func isFilledByTools(name string) bool {
	return name == ".git" || name == "vendor" || name == "site-packages" || name != "tmp" && effect.IsRegenerableName(name)
}

// askAbout runs git on a file, in its folder. It fails outside a repository.
func (w *World) askAbout(file string, args ...string) (string, error) {
	root := w.base.rootOf(path.Dir(file))
	if !w.KnowsGit() || root == "" {
		return "", errUnknown
	}
	s := &status{base: w.base, options: inertGit}
	return s.ask(root, slices.Concat(args, []string{"--", "./" + strings.TrimPrefix(glob.Unquote(file[len(root):]), "/")})...)
}

// IsIgnored reports whether git's rules surely ignore a path.
func (w *World) IsIgnored(file string) bool {
	_, err := w.askAbout(file, "check-ignore", "--no-index", "-q")
	return err == nil
}

// IsUntracked reports whether the index surely lacks a file.
func (w *World) IsUntracked(file string) bool {
	listed, err := w.askAbout(file, "--literal-pathspecs", "ls-files")
	return err == nil && listed == ""
}

// WasNeverTracked reports whether neither the index nor any commit has a file.
func (w *World) WasNeverTracked(file string) bool {
	if !w.IsUntracked(file) {
		return false
	}
	commit, err := w.askAbout(file, "--literal-pathspecs", "rev-list", "--all", "--reflog", "--full-history", "-1")
	return err == nil && commit == ""
}
