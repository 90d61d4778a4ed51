package permit

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

func isDir(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}

func isRegular(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular()
}

// existing returns the path without links of a file that has to be there.
func existing(file string) (string, error) {
	absolute, err := filepath.Abs(file)
	if err == nil {
		_, err = os.Stat(file)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return "", cause.Err
	}
	return resolve(absolute), err
}

// resolve follows the links in as much of an absolute path as exists.
func resolve(file string) string {
	if actual, err := filepath.EvalSymlinks(file); err == nil {
		return asStored(actual)
	}
	if parent := path.Dir(file); parent != file {
		return path.Join(resolve(parent), path.Base(file))
	}
	return file
}

func isDeep(pattern string) bool { return strings.Contains(pattern, "**") }

// expand returns the files that some globs name. All that is in a folder comes to the folder, so new files count too.
func expand(patterns []string) []string {
	var files []string
	for _, pattern := range patterns {
		for _, everything := range []string{"/*", "/**"} {
			pattern = strings.TrimSuffix(pattern, everything)
		}
		matches, _ := doublestar.FilepathGlob(cmp.Or(pattern, "/"), doublestar.WithNoFollow()) // loading has checked the pattern
		files = append(files, matches...)
	}
	return files
}

// follow resolves a path, and reports whether it can be trusted: a link that an earlier confined command could have made is not.
func (p *Permit) follow(file string) (actual string, trusted bool) {
	actual = resolve(file)
	for at := file; actual != file && at != path.Dir(at); at = path.Dir(at) {
		if info, err := os.Lstat(at); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		if p.Grants.For(resolve(path.Dir(at))).Access == confine.Write {
			return actual, false
		}
	}
	return actual, true
}

// open grants a path that nobody has named for this run, unless it is missing or secret.
func (p *Permit) open(file string, access confine.Access, reason confine.Reason) {
	if !path.IsAbs(file) || !exists(file) {
		return
	}
	if actual, trusted := p.follow(path.Clean(file)); trusted && actual != "/" && p.layout.Zone(actual) != effect.Secret {
		p.raise(actual, access, reason)
	}
}

// raise grants a path, unless it has that access already. A secret gets a grant of its own, which keeps it from being hidden.
func (p *Permit) raise(actual string, access confine.Access, reason confine.Reason) {
	held := p.Grants.For(actual).Access
	if held >= access && p.layout.Zone(actual) != effect.Secret && !p.isHiddenSecret(actual) {
		return
	}
	p.set(actual, max(access, held), reason)
}

// set also lifts the grants inside a path that only opened less.
func (p *Permit) set(actual string, access confine.Access, reason confine.Reason) {
	for _, inner := range p.Grants.Below(actual) {
		if inner.Access == confine.Read && access == confine.Write && p.Grants.For(path.Dir(inner.Path)).Path == p.Grants.For(actual).Path {
			p.Grants = p.Grants.With(confine.Grant{Path: inner.Path, Access: access, Reason: reason})
		}
	}
	p.Grants = p.Grants.With(confine.Grant{Path: actual, Access: access, Reason: reason})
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
