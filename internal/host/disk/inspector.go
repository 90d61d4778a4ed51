package disk

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host"
)

// An Inspector answers a policy's questions about the disk as it is before a command runs.
type Inspector struct {
	ctx    context.Context
	layout effect.Layout
}

// NewInspector returns one that gives up when ctx ends.
func NewInspector(ctx context.Context, layout effect.Layout) *Inspector {
	return &Inspector{ctx, layout}
}

// CanRestore reports whether git or a build can bring back all that an effect takes away.
func (i *Inspector) CanRestore(e *effect.Effect) bool {
	place := e.Target.Place()
	_, inRepository := host.RepositoryRoot(place.Folder())
	switch {
	case e.Target.Partial || slices.ContainsFunc(place.Names(), effect.Place.IsDeep):
		return false
	case e.Kind == effect.Create || e.Kind == effect.Append || e.Target.Zone == effect.Temp && !inRepository:
		return true
	case e.Kind == effect.Move:
		return e.Destination.Zone == effect.Workspace
	case e.Stake == nil:
		return false
	}
	losses, err := e.Stake.Losses(nil)
	return err == nil && !slices.ContainsFunc(losses, func(loss effect.Loss) bool {
		if loss.Standing != effect.Rebuilt {
			return loss.Standing != effect.Committed || path.Base(loss.Path) == ".git"
		}
		// A name alone does not prove that a build makes a folder.
		return loss.Work == effect.UntrackedFile || path.Base(loss.Path) == "tmp" || i.finds(loss.Path, depthOfOutput, func(file string) bool {
			name := path.Base(file)
			return name == ".git" || effect.IsDatabaseName(name) || effect.IsSecretName(name)
		})
	})
}

// Holds reports whether a file is there, or may be.
func (i *Inspector) Holds(file string) bool {
	_, err := os.Lstat(file)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// HoldsSecret reports whether a secret file lies in a folder.
func (i *Inspector) HoldsSecret(dir string) bool {
	return i.finds(dir, math.MaxInt, func(file string) bool { return i.layout.Zone(file) == effect.Secret })
}

// depthOfOutput is how far down a person would put a file of their own in a build's folder.
const depthOfOutput = 5

// finds looks some levels down, apart from history and further build output. A tree that it cannot see whole may hold anything.
func (i *Inspector) finds(dir string, deepest int, isWanted func(file string) bool) bool {
	found := false
	whole := i.walk(dir, func(file string, entry fs.DirEntry) bool {
		found = found || isWanted(file)
		skipped := entry.Name() == ".git" || entry.Name() == "node_modules" || (file != dir && effect.IsRegenerableName(entry.Name()))
		return !found && !skipped && strings.Count(file[len(dir):], "/") < deepest
	})
	return found || !whole
}

// maxWalked bounds the entries that one walk looks at.
const maxWalked = 20_000

// walk visits a tree without following links, and reports whether it saw all of it. visit says whether to enter a folder.
func (i *Inspector) walk(root string, visit func(file string, entry fs.DirEntry) bool) (whole bool) {
	seen := 0
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case seen > maxWalked || i.ctx.Err() != nil:
			return os.ErrDeadlineExceeded
		case os.IsNotExist(err):
			return nil
		case err == nil && !visit(filepath.ToSlash(file), entry) && entry.IsDir():
			return fs.SkipDir
		default:
			return err
		}
	})
	return err == nil
}
