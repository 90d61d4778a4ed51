package permit

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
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

// maxSettings is the most of a tool's settings that is looked through, in bytes.
const maxSettings = 1 << 20

func readSettings(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxSettings {
		return ""
	}
	text, _ := os.ReadFile(file)
	return string(text)
}

func from(dir, file string) string {
	if file = strings.TrimSpace(file); path.IsAbs(file) {
		return path.Clean(file)
	}
	return path.Join(dir, file)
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

// wholeFolder turns a glob for all that is in a folder into the folder, so that new files count too.
func wholeFolder(pattern string) string {
	return path.Clean(cmp.Or(strings.TrimSuffix(strings.TrimSuffix(pattern, "/*"), "/**"), "/"))
}

// expand returns the files that some globs name.
func expand(patterns []string) []string {
	var files []string
	for _, pattern := range patterns {
		matches, _ := doublestar.FilepathGlob(wholeFolder(pattern), doublestar.WithNoFollow()) // loading has checked the pattern
		files = append(files, matches...)
	}
	return files
}

// follow resolves a path, and reports whether it can be trusted: a link that an earlier confined command could have made is not.
func (p *Permit) follow(file string) (actual string, trusted bool) {
	actual = resolve(file)
	return actual, actual == file || !p.passesWritableLink(file)
}

// passesWritableLink follows a path as the kernel does, since one of the user's links can lead to one that a command has made.
func (p *Permit) passesWritableLink(file string) bool {
	const mostLinks = 255 // as many as resolve follows
	dir, names := ".", strings.Split(file, "/")
	if path.IsAbs(file) {
		dir = "/"
	}
	for links := 0; len(names) > 0; {
		next := path.Join(dir, names[0])
		names = names[1:]
		target, err := os.Readlink(next)
		if err != nil {
			dir = next
			continue
		}
		if links++; links > mostLinks || p.Grants.For(asStored(dir)).Access == confine.Write {
			return true
		}
		if names = append(strings.Split(target, "/"), names...); path.IsAbs(target) {
			dir = "/"
		}
	}
	return false
}

// isSteerable reports whether a confined command could have written a file of settings, which then grants nothing.
func (p *Permit) isSteerable(file string) bool {
	actual, trusted := p.follow(file)
	return !path.IsAbs(file) || !trusted || p.Grants.For(actual).Access == confine.Write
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
