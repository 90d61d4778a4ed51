package disk

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var errTooManyMoved = errors.New("there are too many files to look at")

// FirstMoved is the function of that name for this machine.
func (i *Inspector) FirstMoved(place effect.Place, isWanted func(file string) bool) (string, error) {
	return FirstMoved(NewFS(i.ctx), NewGit(i.ctx), place, isWanted)
}

// FirstMoved returns a wanted file or folder that goes along if a place is moved; "" if there is none. Like the losses of a
// deletion, it leaves out the inside of .git and of a build's output. An error means that not all could be seen.
func FirstMoved(files fs.FS, git analyzer.Git, place effect.Place, isWanted func(file string) bool) (string, error) {
	root := place.Folder()
	w := movedWalk{files: files, git: git, place: place, isWanted: isWanted}
	stat := fs.Stat
	if _, isOne := place.Literal(); isOne {
		stat = fs.Lstat // a link moves by itself
	}
	info, err := stat(files, nameInFS(root))
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return "", nil
	case err != nil:
		return "", err
	}
	found := w.visit(root, info.IsDir(), false)
	return found, w.err
}

func nameInFS(file string) string { return path.Clean(strings.TrimPrefix(file, "/")) }

type movedWalk struct {
	files    fs.FS
	git      analyzer.Git
	place    effect.Place
	isWanted func(file string) bool
	seen     int
	err      error
}

func (w *movedWalk) visit(file string, isFolder, isMoved bool) string {
	if isMoved = isMoved || w.place.Holds(file); isMoved && w.isWanted(file) {
		return file
	}
	if !isFolder || !isMoved && !w.mayLieBelow(file) || path.Base(file) == ".git" || isMoved && w.isOutput(file) {
		return ""
	}
	entries, err := fs.ReadDir(w.files, nameInFS(file))
	if err != nil {
		w.err = err
	}
	for _, entry := range entries {
		if w.seen++; w.seen > maxWalked {
			w.err = errTooManyMoved
			break
		}
		if found := w.visit(path.Join(file, entry.Name()), entry.IsDir(), isMoved); found != "" {
			return found
		}
	}
	return ""
}

// mayLieBelow reports whether the place can name something in a folder.
func (w *movedWalk) mayLieBelow(folder string) bool {
	names := w.place.Names()
	return strings.Count(strings.TrimSuffix(folder, "/"), "/") < len(names) || slices.ContainsFunc(names, effect.Place.IsDeep)
}

// isOutput goes by a folder's name, unless git tracks a file there or cannot tell. Nobody keeps work in the two that are most common.
func (w *movedWalk) isOutput(folder string) bool {
	name := path.Base(folder)
	if name == "node_modules" || name == "__pycache__" {
		return true
	}
	if !effect.IsRegenerableName(name) || w.git == nil {
		return false
	}
	tracked, err := w.git.Output(folder, slices.Concat(inert, []string{"ls-files", "-z"})...)
	return err == nil && tracked == ""
}
