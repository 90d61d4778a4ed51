package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// ProjectFile is the name of a project's policy file.
const ProjectFile = ".bashrisk.toml"

// MaxFileSize is the largest policy file, in bytes.
const MaxFileSize = 1 << 20

// A Set is the policies that hold in one place. The strictest answer of any of them counts.
type Set struct {
	// Policies starts with the trusted files together. After it comes that policy with each untrusted file
	// in turn, which is how such a file can tighten it and cannot loosen it.
	Policies []Policy
	// Floor is nil on a machine without a managed file.
	Floor *Floor
	Files []File
	// Warnings name what was left out of a file, whose rest holds.
	Warnings []error
}

// A File is a policy file that was read.
type File struct {
	Path    string
	Content []byte
	// Policy is what it says by itself.
	Policy *Policy
	// Managed is set for the system's file, and IsProject for one of a project. The others are the user's own.
	Managed, IsProject bool
	// TrustEnded is set when the user has trusted the file, and its settings have changed since.
	Trusted, TrustEnded bool
}

// A Loader finds and reads policy files.
type Loader struct {
	Checker *analyzer.Checker
	// ManagedFile and UserFile need not exist, and are empty for none.
	ManagedFile, UserFile string
	// Trusts reports whether the user has vouched for a project's file as it is, or else as it was. Nil trusts none.
	Trusts func(path string, content []byte) (still, earlier bool)
	// Named is a file that the caller has chosen. It takes the place of the user's and the project's.
	Named string
	// Override comes after the trusted files.
	Override Policy
	// Repository is the one around the working directory, where a flag may have named another workspace.
	Repository func() string
}

// Load reads the managed file, the user's, and those of the project in each of the folders and above them.
// After an error the Set still holds the files that could be read. What could be read of a faulty one counts as
// an untrusted file does, so that a slip in one line does not turn the denials in the others into questions.
func (l Loader) Load(layout effect.Layout, folders ...string) (Set, error) {
	var set Set
	var trusted Policy
	var problems []error
	var tightening []*Policy
	for _, file := range l.candidates(folders) {
		policy, warnings, err := l.read(&file)
		problems, set.Warnings = append(problems, err), append(set.Warnings, warnings...)
		if file.Managed && (policy != nil || err != nil) {
			set.Floor = l.floorOf(policy, err, layout)
		}
		if policy == nil {
			continue
		}
		base := layout.Workspace
		if file.IsProject {
			base = filepath.ToSlash(filepath.Dir(file.Path))
		}
		if file.Policy = policy.anchored(base, layout.Home); err == nil {
			set.Files = append(set.Files, file)
		}
		if err == nil && file.Trusted {
			trusted = trusted.With(file.Policy)
		} else {
			tightening = append(tightening, file.Policy)
		}
	}
	set.Policies = []Policy{set.Floor.Bound(trusted.With(&l.Override))}
	for _, policy := range tightening {
		set.Policies = append(set.Policies, set.Floor.Bound(set.Policies[0].With(policy)))
	}
	return set, errors.Join(problems...)
}

func (l Loader) candidates(folders []string) []File {
	files := []File{{Path: l.ManagedFile, Managed: true, Trusted: true}, {Path: cmp.Or(l.Named, l.UserFile), Trusted: true}}
	if l.Named == "" {
		for _, name := range projectFiles(folders) {
			files = append(files, File{Path: name, IsProject: true})
		}
	}
	return slices.DeleteFunc(files, func(file File) bool { return file.Path == "" })
}

// read fills a file in, and returns what this version knows of it; nil if it is not there or cannot be read.
// What it does not know is a warning in a file that is not trusted, since that can only tighten, and otherwise an error.
func (l Loader) read(file *File) (policy *Policy, warnings []error, err error) {
	if file.Path != l.Named || file.Managed {
		if isThere, err := exists(file); !isThere {
			return nil, nil, err
		}
	}
	if file.Content, err = textfile.ReadPlain(file.Path, MaxFileSize); err != nil {
		return nil, nil, err
	}
	if file.IsProject && l.Trusts != nil {
		file.Trusted, file.TrustEnded = l.Trusts(file.Path, file.Content)
	}
	text := source{name: file.Path, data: file.Content}
	if policy, err = text.parse(l.Checker); err != nil {
		return nil, nil, err
	}
	if file.Trusted {
		return policy, nil, errors.Join(text.unknown...)
	}
	return policy, text.unknown, nil
}

// exists tells a file that is not there from a link that leads nowhere, which is a policy that has been lost.
func exists(file *File) (bool, error) {
	for name := file.Path; ; name = filepath.Dir(name) {
		info, err := os.Lstat(name)
		switch {
		case errors.Is(err, syscall.ENOTDIR) && !file.Managed:
			return false, nil
		case errors.Is(err, fs.ErrNotExist):
			// The folder of a project's file is where the call is, and the hook looks for many such files.
			if file.IsProject || name == filepath.Dir(name) {
				return false, nil
			}
			continue
		case err != nil:
			return false, err
		case info.Mode()&fs.ModeSymlink != 0:
			if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
				target, _ := os.Readlink(name)
				return false, fmt.Errorf("%s: is a link to %s, which does not exist", name, target)
			}
		}
		return name == file.Path, nil
	}
}

// anchored returns the policy with absolute globs.
func (p Policy) anchored(base, home string) *Policy {
	p.Paths = Paths{Anchored(p.Paths.Protected, base, home), Anchored(p.Paths.Writable, base, home)}
	p.Run.Readable, p.Run.Sockets = Anchored(p.Run.Readable, base, home), Anchored(p.Run.Sockets, base, home)
	return &p
}

// NearestProjectFile returns the one in a folder or else above it, whatever is in it; "" if there is none.
func NearestProjectFile(dir string) string {
	for _, name := range slices.Backward(projectFiles([]string{dir})) {
		if _, err := os.Lstat(name); err == nil {
			return name
		}
	}
	return ""
}

// projectFiles returns the outermost first.
func projectFiles(folders []string) []string {
	var names []string
	for _, dir := range folders {
		for dir != "" && !slices.Contains(names, filepath.Join(dir, ProjectFile)) {
			names = append(names, filepath.Join(dir, ProjectFile))
			dir = filepath.Dir(dir)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) })
	return names
}

// Anchored makes globs absolute. Without a base, the relative ones name nothing.
func Anchored(patterns []string, base, home string) []string {
	var all []string
	for _, pattern := range patterns {
		switch first, rest, _ := strings.Cut(pattern, "/"); {
		case first == "~" || first == "$HOME":
			all = append(all, path.Join(QuoteGlob(home), rest))
		case first == "":
			all = append(all, path.Clean(pattern))
		case base != "":
			all = append(all, path.Join(QuoteGlob(base), pattern))
		}
	}
	return all
}

// QuoteGlob returns the glob that matches just one path.
func QuoteGlob(file string) string { return quote.Backslash(file, `\*?[]{}`) }
