package effect

import (
	"path"
	"strings"
)

// A Target is what an effect acts on.
type Target struct {
	// Name is how a person would say it: "~/notes", "example.com", "$dir/*".
	Name string
	// Path is the absolute path or glob, when the target is a file whose place is known.
	// It is spelled for people; a program asks [Target.Place].
	Path string
	// Zone is NoZone when the target is not a file.
	Zone Zone
	// Covers is the landmark that the target takes in whole, if any.
	Covers Landmark
	// Sweeps is the landmark from which files are picked whatever their names, or at any depth.
	Sweeps Landmark
	// Many is set for a pattern or list that can stand for several files.
	Many bool
	// Partial is set when only some of the files that a pattern matches are meant.
	Partial bool
	// Recursive is set when everything below the target is included.
	Recursive bool

	// place is zero where Path says it all, so that such a target equals one that is written out.
	place Place
}

// Place returns the files that the target names. For a target that was built
// with a Path alone, that is a glob if Many is set, and otherwise one file.
func (t Target) Place() Place {
	switch {
	case t.place != Place{}:
		return t.place
	case t.Many:
		return PlaceOf(Part{Glob, t.Path})
	default:
		return Exactly(t.Path)
	}
}

// At returns the target with a place.
func (t Target) At(place Place) Target {
	if t.place = (Place{}); t.Place() != place {
		t.place = place
	}
	return t
}

// Some returns the target for only some of the files that this one names.
func (t Target) Some() Target {
	if !t.Partial {
		t.Partial, t.Name = true, partialPrefix+t.Name
	}
	return t
}

// Whole undoes [Target.Some].
func (t Target) Whole() Target {
	if t.Partial {
		t.Partial, t.Name = false, strings.TrimPrefix(t.Name, partialPrefix)
	}
	return t
}

// partialPrefix is part of the Name, and not added on the way out, since callers also write targets out themselves.
const partialPrefix = "some of "

// Holds reports whether the target can name a file or, if it is Recursive, a folder above it.
func (t Target) Holds(file string) bool {
	place := t.Place()
	for ; !place.Holds(file); file = path.Dir(file) {
		if !t.Recursive || len(file) <= 1 {
			return false
		}
	}
	return true
}

// Zone is the kind of place that a path lies in.
type Zone uint8

// The zones.
const (
	NoZone      Zone = iota
	Workspace        // the project
	Regenerable      // build output and caches in the project
	Git              // the project's .git
	Temp             // temporary folders
	Home             // a home folder, beyond the project
	Secret           // keys, tokens and passwords, wherever they are
	System           // everything else on the machine
	Device           // disks and kernel memory
	Unknown          // a place that only run time can tell
)

func (z Zone) String() string {
	return [...]string{
		"", "workspace", "regenerable", "git", "temp", "home", "secret", "system", "device", "unknown",
	}[z]
}

// Local reports whether the zone is the project's own or scratch space.
func (z Zone) Local() bool { return z == Workspace || z == Regenerable || z == Git || z == Temp }

// A Landmark is a folder whose loss is worse than that of any file in it.
type Landmark uint8

// The landmarks, least grave first.
const (
	NoLandmark   Landmark = iota
	TempDir               // a temporary folder that all programs share
	GitDir                // the project's history
	WorkspaceDir          // the project, or a folder that holds it
	SharedDir             // a system folder that many programs share
	HomeDir               // a home folder, or the folder of all homes
	RootDir               // the root of the file system
)

func (l Landmark) String() string {
	return [...]string{"", "temp", "git", "workspace", "shared", "home", "root"}[l]
}

// Vital reports whether the target takes in root, a home or a shared system folder.
func (t Target) Vital() bool { return t.Covers >= SharedDir }
