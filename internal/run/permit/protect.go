package permit

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// protectAll comes last, since it takes away from whatever has been granted.
func (p *Permit) protectAll(r *Request) {
	own := slices.DeleteFunc(slices.Clone(r.Own), isDeep) // the search finds those
	var protected []string
	for i := range r.Policies {
		protected = append(protected, r.Policies[i].Paths.Protected...)
	}
	if r.Floor != nil {
		protected = append(protected, r.Floor.Paths.Protected...)
	}
	p.deleted = p.deletedTrees(r.Result)
	p.protect(append(toProtect(own), p.searchGrants(r.HookFiles)...), confine.Settings)
	p.protect(toProtect(protected), confine.Protected)
	p.pinFolders()
	p.pinBoundary()
	if len(p.Errands) > 0 {
		p.boundErrands(standsFor(append(own, protected...)))
	}
}

// deletedTrees returns the folders that the command is seen to delete whole, such as a worktree, if it does not work in them.
// The policy and hook files of a project in one go with it. Were they protected, the deletion would stop half done.
func (p *Permit) deletedTrees(result *analyzer.Result) (trees []string) {
	cwd, _ := existing(".")
	for i := range result.Effects {
		e := &result.Effects[i]
		dir, isOne := e.Target.Place().Literal()
		isWhole := isOne && e.Target.Recursive && !e.Target.Partial && !e.Traits.Has(effect.OnlyEmpty)
		if e.Kind != effect.Delete || !isWhole || e.Host != "" || e.Certainty == effect.If {
			continue
		}
		if dir = p.name(dir); dir != "" && !effect.Within(cwd, dir) && !effect.Within(p.layout.Workspace, dir) {
			trees = append(trees, dir)
		}
	}
	return trees
}

func (p *Permit) isDeleted(dir string) bool {
	return slices.ContainsFunc(p.deleted, func(tree string) bool { return effect.Within(dir, tree) })
}

// toProtect returns the files that some globs name, and the folders whose mode keeps the globs out.
// One command could close the folder above a protected file, and the next open it again and find the file unprotected.
func toProtect(patterns []string) (files []string) {
	for _, pattern := range patterns {
		base, rest := doublestar.SplitPattern(wholeFolder(pattern))
		disk := &watchedDisk{FS: os.DirFS(base)}
		matches, _ := doublestar.Glob(disk, path.Clean(rest), doublestar.WithNoFollow()) // loading has checked the pattern
		for _, name := range matches {
			files = append(files, path.Join(base, name))
		}
		for _, name := range disk.refused {
			dir := path.Join(base, name)
			for !exists(dir) && dir != path.Dir(dir) {
				dir = path.Dir(dir)
			}
			if !isSealed(dir) {
				files = append(files, dir)
			}
		}
	}
	return files
}

// A watchedDisk notes the names that it was not permitted to look at, which a glob passes over in silence.
type watchedDisk struct {
	fs.FS
	refused []string
}

func (d *watchedDisk) Stat(name string) (fs.FileInfo, error) {
	info, err := fs.Stat(d.FS, name)
	return info, d.note(name, err)
}

func (d *watchedDisk) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(d.FS, name)
	return entries, d.note(name, err)
}

func (d *watchedDisk) note(name string, err error) error {
	if errors.Is(err, fs.ErrPermission) {
		d.refused = append(d.refused, name)
	}
	return err
}

// protect makes files read-only wherever they would be writable.
func (p *Permit) protect(files []string, reason confine.Reason) {
	for _, file := range files {
		actual := resolve(file)
		if !exists(actual) {
			continue
		}
		for _, grant := range append(p.Grants.Below(actual), confine.Grant{Path: actual, Access: p.Grants.For(actual).Access}) {
			if grant.Access == confine.Write && grant.Reason != confine.Device {
				p.Grants = p.Grants.With(confine.Grant{Path: grant.Path, Access: confine.Read, Reason: reason})
			}
		}
	}
}

// pinFolders keeps the folders above a protected or secret path in place.
// Else a command could move one aside and make the path anew, or leave the secret where the next run does not know it.
func (p *Permit) pinFolders() {
	for _, grant := range p.Grants {
		if grant.Reason != confine.Protected && grant.Reason != confine.Settings && grant.Reason != confine.Secret {
			continue
		}
		for dir := path.Dir(grant.Path); p.Grants.For(path.Dir(dir)).Access == confine.Write && dir != "/"; dir = path.Dir(dir) {
			if p.Grants.For(dir).Path != dir && !slices.Contains(p.Pinned, dir) {
				p.Pinned = append(p.Pinned, dir)
			}
		}
	}
}

// standsFor returns the files that some globs name, and also the missing ones that they spell out.
func standsFor(patterns []string) []string {
	files := expand(patterns)
	for _, pattern := range patterns {
		if dir, rest := doublestar.SplitPattern(pattern + "/*"); rest == "*" {
			files = append(files, dir)
		}
	}
	for i := range files {
		files[i] = resolve(files[i])
	}
	return files
}
