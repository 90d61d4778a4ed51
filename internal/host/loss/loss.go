// Package loss looks at the disk for what a command would really lose. It only reads, and runs no code of the project.
package loss

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host"
)

// An Inspector answers for the disk as it is before one command runs.
type Inspector struct {
	ctx    context.Context
	layout effect.Layout
	// made are the paths that the conversation has made itself.
	made     map[string]bool
	statuses map[string]repository
}

// New returns an Inspector that gives up when ctx ends.
func New(ctx context.Context, layout effect.Layout, made map[string]bool) *Inspector {
	return &Inspector{ctx, layout, made, map[string]repository{}}
}

func repositoryOf(file string) (string, bool) {
	root, found := host.RepositoryRoot(file)
	return filepath.ToSlash(root), found
}

// changesAt returns what git holds no copy of at or below a path. Outside a repository, that is all of it.
func (i *Inspector) changesAt(target string) ([]change, error) {
	root, found := repositoryOf(target)
	if !found {
		return []change{{target, effect.Untracked}}, nil
	}
	repo, known := i.statuses[root]
	if !known {
		repo = status(i.ctx, root)
		i.statuses[root] = repo
	}
	var within []change
	for _, c := range repo.changes {
		if effect.Within(c.path, target) {
			within = append(within, c)
		} else if effect.Within(target, c.path) && !i.isOutput(c.path) {
			within = append(within, change{target, c.kind})
		}
	}
	return within, repo.err
}

// isOutput reports whether a path is or lies in a folder that is named like build output.
func (i *Inspector) isOutput(file string) bool { return i.layout.Zone(file) == effect.Regenerable }

// precious returns the files of some changes that a person would miss.
func (i *Inspector) precious(changes []change) []string {
	var files []string
	for _, c := range changes {
		if c.kind == effect.Uncommitted {
			files = append(files, c.path)
			continue
		}
		if c.kind == effect.Ignored && i.isOutput(c.path) {
			continue
		}
		// What is ignored is mostly made by tools, under any name.
		all := c.kind == effect.Untracked || holdsData(strings.TrimPrefix(c.path, i.layout.Workspace))
		i.walk(c.path, func(file string, entry fs.DirEntry) bool {
			switch name := entry.Name(); {
			case entry.IsDir():
				return !effect.IsRegenerableName(name) && !i.Holds(file+"/.git") && (all || strings.Count(file[len(c.path):], "/") < 2)
			case entry.Type().IsRegular() && !isLitter(name) && (all || effect.IsDatabaseName(name) || effect.IsSecretName(name)):
				files = append(files, file)
			}
			return true
		})
	}
	return files
}

// inNestedRepositories returns what would be lost with the repositories in a folder: their unsaved work, and history that no remote has.
func (i *Inspector) inNestedRepositories(dir string) (files []string, err error) {
	const deepest = 4
	i.walk(dir, func(file string, entry fs.DirEntry) bool {
		if entry.Name() != ".git" {
			return err == nil && strings.Count(file[len(dir):], "/") < deepest && !effect.IsRegenerableName(entry.Name())
		}
		root := path.Dir(file)
		changes, statusErr := i.changesAt(root)
		files = append(files, i.precious(changes)...)
		if err = statusErr; entry.IsDir() && err == nil {
			var unpushed string
			if unpushed, err = git(i.ctx, root, "rev-list", "-1", "--branches", "--not", "--remotes"); unpushed != "" {
				files = append(files, file)
			}
		}
		return false
	})
	return files, err
}

// maxWalked bounds the entries that one walk looks at.
const maxWalked = 20_000

// walk visits a tree without following links, and reports whether it saw all of it. visit says whether to enter a folder.
func (i *Inspector) walk(root string, visit func(file string, entry fs.DirEntry) bool) (whole bool) {
	seen := 0
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case seen > maxWalked || i.ctx.Err() != nil:
			return os.ErrDeadlineExceeded
		case err == nil && !visit(filepath.ToSlash(file), entry) && entry.IsDir():
			return fs.SkipDir
		default:
			return nil
		}
	})
	return err == nil
}
