// Package manifest lists the packages that a call would fetch: those that it names, and those in its manifests and lock files.
package manifest

import (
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

const (
	maxFileSize = 64 << 20
	maxFiles    = 2000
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
	// registry and file are those of what is being read, and seen are the files that have been.
	registry registry.Registry
	file     string
	seen     []string
	// isIncluded is set when another file has led to this one.
	isIncluded bool
	// own are the names of a workspace's members, which no registry is asked for.
	own []string
}

// Of returns the packages of a call, and why any of its files could not be read. A file that is not there lists none.
// A package on the command line takes the place of that in the files, so that a bad version can be replaced.
func Of(call *effect.Call) ([]Package, error) {
	var named []Package
	var r reader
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
	listed := slices.DeleteFunc(slices.Clone(r.packages), func(p Package) bool {
		replaces := func(other Package) bool {
			return other.Name == p.Name && (!p.IsLocked() || other.Version != "" && !r.isKeptForOthers(p))
		}
		return slices.ContainsFunc(named, replaces) || !p.IsLocked() && slices.Contains(r.own, p.Name)
	})
	return append(named, listed...), errors.Join(r.faults...)
}

// isKeptForOthers reports whether a locked version may stay beside one that is named. Under npm each package can have its own.
func (r *reader) isKeptForOthers(locked Package) bool {
	isDirect := func(p Package) bool { return p.Name == locked.Name && !p.IsLocked() }
	isOtherCopy := func(p Package) bool { return p.Name == locked.Name && p.IsLocked() && p.Version != locked.Version }
	return locked.Registry == registry.NPM && (!slices.ContainsFunc(r.packages, isDirect) || slices.ContainsFunc(r.packages, isOtherCopy))
}

// IsLocked reports whether a lock file lists the package.
func (p Package) IsLocked() bool {
	name := filepath.Base(p.File)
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
	if slices.Contains(r.seen, file) || len(r.seen) > maxFiles {
		return
	}
	if r.seen = append(r.seen, file); len(r.seen) > maxFiles {
		r.faults = append(r.faults, fmt.Errorf("more than %d files list the packages", maxFiles))
		return
	}
	switch data, err := textfile.ReadPlain(file, maxFileSize); {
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
	case "go.mod":
		return (*reader).goMod
	default:
		return (*reader).requirements
	}
}

// add takes a package as a command line would spell it.
func (r *reader) add(spec string) {
	if name, version := r.registry.Wanted(spec); name != "" {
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
