package world

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

// A view is what git says of the files at or below some paths of a work tree.
//
// git status looks at every file that it is asked about, which takes seconds in
// a large repository. So a status starts with no view, and each question names
// its paths. The first view covers all that the source has put at stake, and is
// mostly the only one. A question beyond it gets another, so the choice of a
// scope changes only the time, never an answer.
type view struct {
	scope scope
	// tracked are the paths in the index, in order, and submodules those of them that are repositories.
	tracked    []string
	submodules map[string]bool
	changes    map[string]change
	// others are the files and whole folders that are not tracked, and whether each is ignored.
	// An ignored folder is also there when it lies above the scope.
	others map[string]bool
	// conflicted is set while a file is unmerged or only meant to be added, so that git refuses to commit or stash.
	conflicted bool
}

// A change is a path at which the commit, the index and the file do not all agree.
type change struct {
	// staged and edited are the letters of git status: a dot where the index equals the commit, or the file the index.
	staged, edited byte
	// committed is the id of the commit's version.
	committed string
	unmerged  bool
}

// A scope is some paths, each with all that lies below it.
type scope []string

func (s scope) holds(file string) bool {
	return slices.ContainsFunc(s, func(top string) bool { return within(file, top) })
}

// touches is also true of a folder above one of its paths.
func (s scope) touches(file string) bool {
	return slices.ContainsFunc(s, func(top string) bool { return within(file, top) || within(top, file) })
}

const (
	// maxPartialViews is how many come before one of the whole work tree. Each makes git read the whole index.
	maxPartialViews = 3
	// maxScope bounds the paths of a view, since git compares each with every file.
	maxScope = 32
)

// whole returns the view of all the work tree.
func (s *status) whole() *view { return s.viewOf(s.root) }

// viewOf returns one that holds some paths. If git has failed, it is empty and s.err is set.
func (s *status) viewOf(paths ...string) *view {
	for _, v := range slices.Backward(s.views) {
		if !slices.ContainsFunc(paths, func(file string) bool { return !v.scope.holds(file) && within(file, s.root) }) {
			return v
		}
	}
	v := &view{scope: scope{s.root}}
	if s.err == nil {
		if len(s.views) < maxPartialViews && !slices.Contains(paths, s.root) {
			v.scope = s.scopeAround(slices.Concat(paths, s.atStake()))
		}
		if s.err = s.read(v); s.err != nil {
			v = &view{scope: scope{s.root}}
		}
	}
	s.views = append(s.views, v)
	return v
}

// atStake returns the paths on the disk whose content the source has removed or replaced, and that no view holds yet.
func (s *status) atStake() (paths []string) {
	for _, e := range s.base.edits {
		for _, emptied := range slices.Concat(e.emptied, e.swept) {
			for _, t := range emptied.things {
				file := t.origin.name
				isSeen := func(v *view) bool { return v.scope.holds(file) }
				if t.origin.store == onDisk && within(file, s.root) && shows(file) && s.base.kind(file) != Absent &&
					!slices.ContainsFunc(s.views, isSeen) {
					paths = append(paths, file)
				}
			}
		}
	}
	return paths
}

// scopeAround returns a short scope that holds some paths. It takes a folder such as
// build whole, since what git tracks anywhere in that decides whether it is output.
func (s *status) scopeAround(paths []string) (around scope) {
	for _, file := range paths {
		if !within(file, s.root) || around.holds(file) {
			continue
		}
		for dir := file; len(dir) > len(s.root); dir = path.Dir(dir) {
			if !shows(dir) {
				file = path.Dir(dir)
			} else if effect.IsRegenerableName(path.Base(dir)) {
				file = dir
			}
		}
		around = append(slices.DeleteFunc(around, scope{file}.holds), file)
		if len(around) > maxScope {
			for slices.ContainsFunc(around, func(other string) bool { return !within(other, file) }) {
				file = path.Dir(file)
			}
			around = scope{file}
		}
	}
	return around
}

// read asks git about the scope of a view.
func (s *status) read(v *view) error {
	limit := []string{"--"}
	for _, top := range v.scope {
		if top != s.root {
			limit = append(limit, ":(literal)"+strings.TrimPrefix(glob.Unquote(top[len(s.root):]), "/"))
		}
	}
	indexed := make(chan answer, 1)
	go func() { indexed <- s.run(s.root, slices.Concat([]string{"ls-files", "-z", "--stage", "-v"}, limit)...) }()
	// A submodule has settings of its own, so git must not enter it.
	listed := s.run(s.root, slices.Concat([]string{
		"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=normal", "--ignored=matching", "--ignore-submodules=dirty",
	}, limit)...)
	index := <-indexed
	v.changes, v.others, v.submodules = map[string]change{}, map[string]bool{}, map[string]bool{}
	for line := range strings.SplitSeq(listed.output, "\x00") {
		s.readStatusLine(v, line)
	}
	for line := range strings.SplitSeq(index.output, "\x00") {
		s.readIndexLine(v, line)
	}
	slices.Sort(v.tracked)
	return cmp.Or(listed.err, index.err)
}

func (s *status) readStatusLine(v *view, line string) {
	const ordinaryFields, unmergedFields = 9, 11
	switch tag, rest, _ := strings.Cut(line, " "); tag {
	case "#":
		if id, ok := strings.CutPrefix(rest, "branch.oid "); ok && id != "(initial)" {
			s.head = id
		} else if name, ok := strings.CutPrefix(rest, "branch.head "); ok && name != "(detached)" {
			s.branch = name
		}
	case "?", "!":
		v.others[s.pathOf(rest)] = tag == "!"
	case "1":
		if f := strings.SplitN(line, " ", ordinaryFields); len(f) == ordinaryFields && len(f[1]) == 2 {
			v.changes[s.pathOf(f[8])] = change{f[1][0], f[1][1], f[6], false}
			v.conflicted = v.conflicted || f[1][1] == 'A'
		}
	case "u":
		if f := strings.SplitN(line, " ", unmergedFields); len(f) == unmergedFields {
			v.changes[s.pathOf(f[10])], v.conflicted = change{'.', 'M', f[8], true}, true
		}
	}
}

func (s *status) readIndexLine(v *view, line string) {
	details, name, ok := strings.Cut(line, "\t")
	if !ok || details == "" {
		return
	}
	file := below(s.root, glob.Quote(name))
	v.tracked = append(v.tracked, file)
	if strings.Contains(details, " 160000 ") {
		v.submodules[file] = true
	}
	// git does not look at a file that it was told to assume unchanged or to skip, so that may hold anything.
	if tag := details[0]; (tag == 'S' || tag >= 'a') && s.base.kind(file) == File {
		c := v.changes[file]
		v.changes[file] = change{cmp.Or(c.staged, '.'), 'M', cmp.Or(c.committed, details), false}
	}
}

func (v *view) isTracked(file string) bool {
	_, found := slices.BinarySearch(v.tracked, file)
	return found
}

// trackedWithin returns the paths in the index that are a path or lie below it.
func (v *view) trackedWithin(dir string) []string {
	if at, found := slices.BinarySearch(v.tracked, dir); found {
		return v.tracked[at : at+1]
	}
	dir = strings.TrimSuffix(dir, "/")
	from, _ := slices.BinarySearch(v.tracked, dir+"/")
	to, _ := slices.BinarySearch(v.tracked, dir+string('/'+1))
	return v.tracked[from:to]
}

// isIgnored answers for a path that is on the disk and not tracked, and for the folders above one.
func (v *view) isIgnored(file string) bool {
	for ; len(file) > 1; file = path.Dir(file) {
		if v.others[file] {
			return true
		}
	}
	return false
}

func (s *status) isTracked(file string) bool { return s.viewOf(file).isTracked(file) }

func (s *status) isIgnored(file string) bool { return s.viewOf(file).isIgnored(file) }

func (s *status) trackedWithin(dir string) []string { return s.viewOf(dir).trackedWithin(dir) }

// tracksBelow reports whether a view shows a folder to hold a tracked file. That spares asking about all the folder.
func (s *status) tracksBelow(dir string) bool {
	return slices.ContainsFunc(s.views, func(v *view) bool { return !v.isTracked(dir) && len(v.trackedWithin(dir)) > 0 })
}

func (s *status) tracksWithin(dir string) bool {
	return s.tracksBelow(dir) || len(s.trackedWithin(dir)) > 0
}

func (s *status) isSubmodule(dir string) bool {
	return !s.tracksBelow(dir) && s.viewOf(dir).submodules[dir]
}

func (s *status) changeAt(file string) (change, bool) {
	c, changed := s.viewOf(file).changes[file]
	return c, changed
}

// isConflicted reports whether any file is unmerged or only meant to be added. The index alone shows that:
// the latter is the one kind of entry that git can be told to hide when it compares the index with the commit.
func (s *status) isConflicted() bool {
	if s.head == "" || s.err != nil || s.views[len(s.views)-1].scope.holds(s.root) {
		return s.whole().conflicted
	}
	staged := func(option string) answer {
		return s.run(s.root, "diff-index", "--cached", "--name-status", option, s.head, "--")
	}
	hiding := make(chan answer, 1)
	go func() { hiding <- staged("--ita-invisible-in-index") }()
	all, some := staged("--ita-visible-in-index"), <-hiding
	s.err = cmp.Or(all.err, some.err)
	return all.output != some.output || strings.Contains("\n"+all.output, "\nU\t")
}
