package index

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// link turns the paths that a file sources into files.
func (f *File) link() {
	isLoaded := map[*File]bool{}
	for body := range f.bodies {
		for _, load := range body.loads {
			if f.loadAt == nil {
				f.loadAt = map[int]*Load{}
			}
			f.loadAt[load.offset] = load
			for _, p := range load.paths {
				if p == f.Path {
					load.IsStandard = true // it lacks nothing
				} else if target := f.index.files[p]; target != nil {
					load.Files = append(load.Files, target)
					if !isLoaded[target] {
						isLoaded[target], f.loads = true, append(f.loads, target)
					}
				}
			}
		}
	}
}

// linkByName finds the functions that a file calls.
func (f *File) linkByName() {
	for body := range f.bodies {
		for i := range body.calls {
			c := &body.calls[i]
			c.callees = f.Definitions(c.name)
			for _, callee := range c.callees {
				if !f.loaded()[callee.File] && callee.File.Path != f.Path {
					f.uses = appendNew(f.uses, callee.File)
				}
			}
		}
	}
}

// learnsOf reports whether what another file does counts for this one. Only tests learn of a test.
func (f *File) learnsOf(other *File) bool { return f.IsTest || !other.IsTest }

// announce tells the files that this one depends on.
func (f *File) announce() {
	for _, g := range f.loads {
		if g.learnsOf(f) {
			g.loaders = append(g.loaders, f)
		}
	}
	for _, g := range f.uses {
		if g.learnsOf(f) {
			g.users = append(g.users, f)
		}
	}
	for body := range f.bodies {
		for _, p := range body.runs {
			if g := f.index.files[p]; g != nil && g != f && g.learnsOf(f) {
				g.runners = appendNew(g.runners, f)
			}
		}
	}
}

// dropPartialSetters finds the variables that only some of a choice of settings files assign. With the others they are empty.
func (f *File) dropPartialSetters() {
	for body := range f.bodies {
		for _, load := range body.loads {
			if !load.isOneOf || !load.IsSettings {
				continue
			}
			count := map[string]int{}
			for _, g := range load.Files {
				for _, name := range g.Top.sets {
					count[name]++
				}
			}
			for name, setters := range count {
				if setters < len(load.Files) {
					f.index.setters[name] = slices.DeleteFunc(f.index.setters[name], func(g *File) bool { return slices.Contains(load.Files, g) })
				}
			}
		}
	}
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// maxEdges ends a search among files that nearly all source each other. It has reached most of them by then.
const maxEdges = 20_000

func closure(start []*File, next func(*File) []*File) map[*File]bool {
	reached := map[*File]bool{}
	var queue []*File
	add := func(files []*File) {
		for _, f := range files {
			if !reached[f] {
				reached[f], queue = true, append(queue, f)
			}
		}
	}
	add(start)
	for edges := 0; len(queue) > 0 && edges < maxEdges; queue = queue[1:] {
		files := next(queue[0])
		add(files)
		edges += len(files)
	}
	return reached
}

// findFamily returns the files whose code can run in one shell with this one: its loaders, and all that they load.
// A file whose loader was not found is taken to be loaded with the libraries that it calls.
func (f *File) findFamily() map[*File]bool {
	start := []*File{f}
	if len(f.loaders) == 0 {
		start = append(start, f.uses...)
	}
	above := closure(start, func(g *File) []*File { return g.loaders })
	return closure(slices.Collect(maps.Keys(above)), func(g *File) []*File { return slices.Concat(g.loads, g.uses) })
}

// IsLoaded reports whether another file sources this one, or counts on its functions.
func (f *File) IsLoaded() bool { return len(f.loaders)+len(f.users) > 0 }

// maxDefinitions is how many functions of one name a call may stand for.
const maxDefinitions = 8

// Definitions returns what a name may be defined as when this file calls it: a function
// of its own, or else of the files that it loads, or else the nearest of the project.
func (f *File) Definitions(name string) []*Body {
	if own := f.latest[name]; own != nil {
		return []*Body{own}
	}
	all := f.index.functions[name]
	if len(all) == 0 {
		return nil
	}
	found := slices.DeleteFunc(slices.Clone(all), func(b *Body) bool { return !f.loaded()[b.File] })
	if len(found) == 0 && !f.index.source.IsProgram(name) {
		found = slices.DeleteFunc(slices.Clone(all), func(b *Body) bool { return b.File.Path == f.Path || !f.learnsOf(b.File) })
		found = nearest(f.Path, found, func(b *Body) string { return b.File.Path })
	}
	return found[:min(len(found), maxDefinitions)]
}

// Provides reports whether the code around this file gives a variable its value, or checks that it has one before it gets here.
// Not every way in which one script starts another can be seen, so an export anywhere counts.
func (f *File) Provides(name string) bool {
	isOther := func(g *File) bool { return g.Path != f.Path && f.learnsOf(g) }
	isKin := func(g *File) bool { return g.Path != f.Path && f.family()[g] }
	// For the shell within another kind of file, that file's reader knows what is set.
	isPassed := f.index.isPassed[name] && f.index.files[f.Path] != nil
	isSetByKin := len(f.family()) > 1 && slices.ContainsFunc(f.index.setters[name], isKin)
	// A file of functions that nothing is seen to load is most likely joined to others by a build.
	isPiece := !textfile.HasShebang(f.Text) && len(f.loaders) == 0 && len(f.Functions) > 0 && f.index.files[f.Path] != nil
	return isPassed || isSetByKin || (isPiece && slices.ContainsFunc(f.index.setters[name], isOther)) ||
		slices.ContainsFunc(f.index.exporters[name], isOther) || f.vouchedFor()[name]
}

// findVouchedFor returns the variables that the file's runners pass to a command, or that its loaders check.
func (f *File) findVouchedFor() map[string]bool {
	var names []string
	for _, g := range f.runners {
		for body := range g.bodies {
			names = append(names, body.passes...)
		}
	}
	for _, g := range f.loaders {
		for body := range g.bodies {
			names = append(names, body.checks...)
		}
	}
	return setOf(names)
}

// SetsInFunction reports whether one of the file's own functions assigns a global variable.
func (f *File) SetsInFunction(name string) bool { return f.setInFunctions[name] }

// InheritedOptions returns the shell options that are on when the file's code runs, if its loaders are any guide:
// those that most of them turn on. A library with a thousand callers is written for the usual one.
func (f *File) InheritedOptions() Options {
	callers := slices.Concat(f.loaders, f.users)
	if len(callers) == 0 {
		return 0
	}
	var options Options
	for option := Errexit; option <= Pipefail; option <<= 1 {
		on := 0
		for _, caller := range callers {
			if caller.options()&option != 0 {
				on++
			}
		}
		if 2*on > len(callers) {
			options |= option
		}
	}
	return options
}

// findOptions returns those that the file turns on, or any file whose code leads into it.
func (f *File) findOptions() Options {
	options := f.Top.Summary().Options
	if options == Errexit|Pipefail {
		return options
	}
	for _, caller := range f.Callers() {
		options |= caller.Top.Summary().Options
	}
	return options
}

// KnowsFolder reports whether the project has a folder of some name beside the file, or beside a folder above it.
func (f *File) KnowsFolder(name string) bool {
	for dir := path.Dir(f.Path); ; dir = path.Dir(dir) {
		prefix := path.Join(dir, name) + "/"
		if at, _ := slices.BinarySearch(f.index.paths, prefix); at < len(f.index.paths) && strings.HasPrefix(f.index.paths[at], prefix) {
			return true
		}
		if dir == "." || dir == "/" {
			return false
		}
	}
}

// Defines reports whether the file has a function of some name.
func (f *File) Defines(name string) bool { return f.latest[name] != nil }

// IsAssignedAnywhere reports whether any script of the project assigns a global variable.
func (f *File) IsAssignedAnywhere(name string) bool {
	_, assigned := f.index.setters[name]
	return assigned || slices.Contains(f.Top.sets, name) || f.SetsInFunction(name)
}

// IsAmbient reports whether so many scripts use a variable which none assigns that whatever starts them is likely to set it.
func (f *File) IsAmbient(name string) bool {
	const many = 10
	_, assigned := f.index.setters[name]
	return !assigned && f.index.readers[name] >= many
}

// HasFileNamed reports whether the project has a file with some last name.
func (f *File) HasFileNamed(name string) bool { return len(f.index.named[name]) > 0 }

// IsProgram reports whether a file is run and not sourced, so that a function which it does not call is dead code.
func (f *File) IsProgram() bool {
	const fewest = 40
	return textfile.HasShebang(f.Text) && !f.IsLoaded() && f.Top.statements >= fewest
}

// StandsAlone reports whether the file neither runs into another nor is run into.
func (f *File) StandsAlone() bool { return !f.IsLoaded() && len(f.loads)+len(f.uses) == 0 }
