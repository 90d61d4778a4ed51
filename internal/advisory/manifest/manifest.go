// Package manifest lists the packages that a call would fetch: those that it names, and those in its manifests and lock files.
package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/registry"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// The limits on what is read for one call.
const (
	maxLockSize     = 32 << 20
	maxManifestSize = 8 << 20
	maxTotalSize    = 64 << 20
	maxFiles        = 2000
	maxPackages     = 200_000
	longestSpec     = 64 << 10
)

// A Package is one that would be fetched.
type Package struct {
	Registry registry.Registry
	// Name is in its normal form, and Version is a version, a range, a tag, or empty.
	Name, Version string
	// File lists it; empty if the command line names it.
	File string
}

// A reader gathers the packages of one call.
type reader struct {
	packages []Package
	faults   []error
	// limit says which one has been reached, and size is that of the files so far.
	limit error
	size  int
	// registry and file are those of what is being read, and seen are the files that have been.
	registry registry.Registry
	file     string
	seen     map[string]bool
	// isIncluded is set when another file has led to this one.
	isIncluded bool
	// own are the names of a workspace's members, which no registry is asked for.
	own map[string]bool
}

// Of returns the packages of a call, and why any of its files could not be read. A file that is not there lists none.
// A package on the command line takes the place of that in the files, so that a bad version can be replaced.
func Of(call *effect.Call) ([]Package, error) {
	var named []Package
	r := reader{seen: map[string]bool{}, own: map[string]bool{}}
	for _, need := range call.Needs {
		r.registry = registry.Registry(need.Registry)
		switch file := filepath.FromSlash(need.File); {
		case need.Name != "":
			named = append(named, Package{Registry: r.registry, Name: need.Name, Version: need.Version})
		case need.Text != "":
			r.parse(file, []byte(need.Text))
		case call.Host != "": // its files are not this machine's
		case need.OrAbove:
			r.read(nearest(file))
		default:
			r.read(file)
		}
	}
	replaces := r.replacement(named)
	listed := slices.DeleteFunc(r.packages, func(p Package) bool { return replaces(p) || !p.IsLocked() && r.own[p.Name] })
	return append(named, listed...), errors.Join(append(r.faults, r.limit)...)
}

// replacement returns the test of whether one of the packages on a command line takes the place of a listed one.
// A locked version may stay beside one that is named, since under npm each package can have its own.
func (r *reader) replacement(named []Package) func(Package) bool {
	type use struct {
		hasVersion, isDirect, hasCopies bool
		locked                          string
	}
	uses := map[string]*use{}
	for _, p := range named {
		uses[p.Name] = &use{hasVersion: p.Version != "" || uses[p.Name] != nil && uses[p.Name].hasVersion}
	}
	for _, p := range r.packages {
		switch u := uses[p.Name]; {
		case u == nil:
		case p.IsLocked():
			u.hasCopies, u.locked = u.hasCopies || u.locked != "" && u.locked != p.Version, cmp.Or(u.locked, p.Version)
		default:
			u.isDirect = true
		}
	}
	return func(p Package) bool {
		u := uses[p.Name]
		return u != nil && (!p.IsLocked() || u.hasVersion && (p.Registry != registry.NPM || u.isDirect && !u.hasCopies))
	}
}

// IsLocked reports whether a lock file lists the package.
func (p Package) IsLocked() bool { return isLockFile(p.File) }

func isLockFile(file string) bool {
	name := filepath.Base(file)
	return filepath.Ext(name) == ".lock" || name == "package-lock.json" || name == "npm-shrinkwrap.json" || name == "pnpm-lock.yaml"
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !isAbsent(err)
}

// nearest looks for a file from its folder up to the root of the repository. It returns the file itself if it finds none.
func nearest(file string) string {
	for folder, name := filepath.Dir(file), filepath.Base(file); ; folder = filepath.Dir(folder) {
		if found := filepath.Join(folder, name); exists(found) {
			return found
		}
		if folder == filepath.Dir(folder) || exists(filepath.Join(folder, ".git")) {
			return file
		}
	}
}

func (r *reader) read(file string) {
	if r.seen[file] || r.limit != nil {
		return
	}
	r.seen[file] = true
	largest := maxManifestSize
	if isLockFile(file) {
		largest = maxLockSize
	}
	data, err := textfile.ReadPlain(file, largest)
	switch r.size += len(data); {
	case len(r.seen) > maxFiles || r.size > maxTotalSize:
		r.limit = fmt.Errorf("more than %d files or %d MiB list the packages", maxFiles, maxTotalSize>>20)
	case isAbsent(err):
	case err != nil:
		r.faults = append(r.faults, err)
	case len(data) > 0:
		r.parse(file, data)
	}
}

func (r *reader) parse(file string, data []byte) {
	outer, wasIncluded := r.file, r.isIncluded
	defer func() { r.file, r.isIncluded = outer, wasIncluded }()
	r.file, r.isIncluded = file, outer != ""
	if err := formatOf(filepath.Base(file))(r, data); err != nil {
		r.faults = append(r.faults, fmt.Errorf("%s: %w", file, err))
	}
}

func formatOf(name string) func(*reader, []byte) error {
	switch name {
	case "package.json":
		return (*reader).packageJSON
	case "package-lock.json", "npm-shrinkwrap.json":
		return (*reader).packageLock
	case "pnpm-lock.yaml":
		return (*reader).pnpmLock
	case "yarn.lock":
		return (*reader).yarnLock
	case "bun.lock":
		return (*reader).bunLock
	case "pyproject.toml":
		return (*reader).pyproject
	case "Pipfile":
		return (*reader).pipfile
	case "Pipfile.lock":
		return (*reader).pipfileLock
	case "uv.lock", "poetry.lock", "pdm.lock", "Cargo.lock":
		return (*reader).tomlLock
	case "Cargo.toml":
		return (*reader).cargoManifest
	case "Gemfile.lock":
		return (*reader).gemLock
	case "composer.lock":
		return (*reader).composerLock
	case "go.mod":
		return (*reader).goMod
	default:
		return (*reader).requirements
	}
}

var errTooMany = fmt.Errorf("the files list more than %d packages, or one in more than %d KiB", maxPackages, longestSpec>>10)

// add takes a package as a command line would spell it.
func (r *reader) add(spec string) {
	if len(r.packages) == maxPackages || len(spec) > longestSpec {
		r.limit = cmp.Or(r.limit, errTooMany)
	} else if name, version := r.registry.Wanted(spec); name != "" {
		r.packages = append(r.packages, Package{r.registry, name, version, r.file})
	}
}

// beside returns the path that a name in the current file stands for.
func (r *reader) beside(name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(r.file), name)
}
