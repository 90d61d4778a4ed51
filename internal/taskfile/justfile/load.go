package justfile

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// FileNames are those that just looks for in a folder.
const FileNames = "justfile Justfile JUSTFILE .justfile"

// load reads the justfile and what it imports, and reports whether it could read the first.
func (j *run) load(file string, seen map[string]bool) bool {
	text, ok := j.Host.Read(file)
	if seen[file] = true; !ok || !j.Spend(len(text)) {
		return false
	}
	imports, submodules := len(j.imports), len(j.submodules)
	j.parse(text, len(seen) == 1)
	for _, item := range j.submodules[submodules:] {
		j.addSubmodule(path.Dir(file), item)
	}
	for _, item := range slices.Clone(j.imports[imports:]) {
		if item.at(0) == "?" {
			item = item[1:]
		}
		// Where the file is missing, just stops or passes over it.
		switch imported := j.pathOf(path.Dir(file), item); {
		case !taskfile.IsKnown(imported):
			j.CutShort("it imports a file of unknown name")
		case !seen[imported] && !j.load(imported, seen) && j.Host.Exists(imported):
			j.CutShort("it imports " + imported + ", which was not read")
		}
	}
	return true
}

// pathOf returns the file that a string names. One with an x before it expands variables.
func (j *run) pathOf(dir string, t tokens) string {
	expands := t.at(0) == "x"
	if expands {
		t = t[1:]
	}
	file := j.value(t[:min(1, len(t))], nil)
	if expands && strings.Contains(file, "$") {
		return taskfile.Unknown
	}
	if rest, found := strings.CutPrefix(file, "~/"); found {
		return j.getenv([]string{"HOME"}) + "/" + rest
	}
	return within(dir, file)
}

func within(dir, file string) string {
	if start, known := taskfile.KnownStart(file); path.IsAbs(file) || start == "" && !known {
		return file
	}
	return path.Join(dir, file)
}

func (j *run) addSubmodule(dir string, item tokens) {
	if item.at(0) == "?" {
		item = item[1:]
	}
	name := item.at(0)
	place := path.Join(dir, name)
	files := []string{place + ".just"}
	if len(item) > 1 {
		place, files = j.pathOf(dir, item[1:]), nil
	}
	for base := range strings.FieldsSeq("mod.just " + FileNames) {
		files = append(files, path.Join(place, base))
	}
	j.modules[name] = append(files, place)
}

// enter calls a recipe of another justfile, the first of some files that is there, and returns the arguments that it leaves.
func (j *run) enter(files, args []string) []string {
	at := slices.IndexFunc(files, func(file string) bool { return !taskfile.IsKnown(file) || j.Host.Exists(file) })
	if at < 0 {
		return nil
	}
	file := files[at]
	if j.entered[file] == nil {
		j.entered[file] = start(j.session, file, path.Dir(file), nil)
	}
	if j.entered[file] == nil {
		j.CutShort("the module " + taskfile.Shown(file) + " was not read")
		return nil
	}
	return j.entered[file].call(args)
}

// fallBack hands an unknown recipe to the justfile above.
func (j *run) fallBack(args []string) []string {
	var files []string
	for dir := path.Dir(j.file); dir != path.Dir(dir); {
		dir = path.Dir(dir)
		for base := range strings.FieldsSeq(FileNames) {
			files = append(files, path.Join(dir, base))
		}
	}
	return j.enter(files, args)
}
