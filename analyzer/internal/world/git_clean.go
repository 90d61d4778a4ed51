package world

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

// A Clean is what git clean is asked for.
type Clean struct {
	Paths, Excludes []string
	// Forces counts the -f options. With two, nested repositories go too.
	Forces int
	// Folders, Ignored and OnlyIgnored are -d, -x and -X.
	Folders, Ignored, OnlyIgnored bool
}

// Clean deletes untracked files. git itself says which, for those that the source has left alone.
func (r *Repository) Clean(how Clean) {
	e := r.edit
	spec, ok := r.pathspec(how.Paths)
	r.onlySupposed = how.Forces == 0 && !r.mayCleanUnforced
	named, spared, err := r.cleanDryRun(how)
	if err != nil || !ok {
		r.giveUp(cmp.Or(err, errNotFollowed))
		return
	}
	if len(spec.includes) == 0 {
		spec.includes = []pathPattern{{literal: r.dir}}
	} else {
		how.Folders = true
	}
	changed := len(r.books.index) > 0
	e.now.eachChange(r.root, func(spot) { changed = true })
	if changed {
		if how.OnlyIgnored && how.Folders {
			named = append(named, r.ignoredAroundNew(spec)...)
		}
		r.cleanChanged(how, spec, named, spared)
		return
	}
	for _, file := range named {
		e.replace(e.now.at(file), gone(), false)
	}
}

// ignoredAroundNew returns the outermost ignored folders around the paths that the source has made. They
// go whole, and the dry run cannot say so.
func (r *Repository) ignoredAroundNew(spec pathspec) (folders []string) {
	for _, include := range spec.includes {
		if r.base.kind(include.literal) != Absent {
			continue
		}
		var above []string
		for dir := include.literal; within(dir, r.root) && dir != r.root; dir = path.Dir(dir) {
			if len(r.trackedWithin(dir)) == 0 {
				above = append(above, dir)
			}
		}
		ignored := r.ignoring(above)
		for _, dir := range slices.Backward(above) {
			if ignored[dir] != no {
				folders = append(folders, dir)
				break
			}
		}
	}
	return folders
}

// cleanDryRun returns the files and folders that the command would remove before the source
// has run, and the repositories that it would spare.
func (r *Repository) cleanDryRun(how Clean) (named, spared []string, err error) {
	if r.base.kind(r.dir) != Folder && !r.base.isOwnWay(r.dir) {
		return nil, nil, nil
	}
	args := []string{"clean", "--dry-run"}
	for i, given := range [...]bool{how.Forces > 0, how.Forces > 1, how.Folders, how.Ignored, how.OnlyIgnored} {
		if given {
			args = append(args, "-"+"ffdxX"[i:i+1])
		}
	}
	for _, pattern := range how.Excludes {
		args = append(args, "--exclude="+pattern)
	}
	output, err := r.ask(r.dir, slices.Concat(args, []string{"--"}, how.Paths)...)
	for line := range strings.Lines(output) {
		if name, removes := strings.CutPrefix(line, "Would remove "); removes {
			named = append(named, path.Join(r.dir, glob.Quote(unquoted(name))))
		} else if name, spares := strings.CutPrefix(line, "Would skip repository "); spares {
			spared = append(spared, path.Join(r.dir, glob.Quote(unquoted(name))))
		} else if !strings.HasPrefix(line, "Would refuse ") {
			return nil, nil, fmt.Errorf("git clean said %q", strings.TrimSpace(line))
		}
	}
	return named, spared, err
}

// cleanChanged applies git's rules to a tree that the source has changed, where git cannot be asked.
func (r *Repository) cleanChanged(how Clean, spec pathspec, named, spared []string) {
	e := r.edit
	paths, wholes := r.differing()
	for _, whole := range wholes {
		if (spec.reachesInto(whole) || within(r.dir, whole)) && !r.isNested(e.now.at(whole)) {
			paths = append(paths, r.filesIn(whole)...)
		}
	}
	candidates := sortedSet(slices.Concat(paths, wholes), func(file string) bool { return slices.Contains(r.inIndex(file), nothing[0]) })
	ignored, hasTracked := r.ignoring(candidates), r.foldersWithTracked()
	for _, file := range candidates {
		s := e.now.at(file)
		isWhole := slices.Contains(wholes, file)
		goes := how.takes(file, ignored[file])
		// An ignored folder goes whole, even if only something in it is named.
		wasNamed := slices.ContainsFunc(named, func(dir string) bool { return within(file, dir) })
		inParts := isWhole && !wasNamed && slices.ContainsFunc(named, func(part string) bool { return within(part, file) })
		switch {
		case isWhole && (r.isNested(s) && how.Forces < 2 || hasTracked[file]):
			goes = no
		case wasNamed && how.OnlyIgnored && ignored[file] != no:
			goes = ignored[file]
		case !spec.matches(file) || !how.Folders && (isWhole || !hasTracked[path.Dir(file)] && !how.OnlyIgnored):
			goes = no
		case !how.Folders && !hasTracked[path.Dir(file)]:
			goes = min(goes, maybe)
		case len(how.Excludes) > 0 && !wasNamed && !inParts && s.things.isUnchanged(file) && !r.status.isTracked(file):
			goes = no
		}
		switch sure := goes == yes && !r.isTracked(file); {
		case goes == no:
		case inParts || isWhole && slices.ContainsFunc(spared, pathPattern{literal: file}.matches):
			e.removeWithin(file, named, !sure)
		case isWhole:
			e.replace(s, gone(), !sure)
		case sure:
			r.setFile(file, nothing)
		default:
			e.replace(s, gone(), true)
		}
	}
	if how.Folders {
		e.now = e.now.Disturb(r.dir) // empty folders go too
	}
}

func (e *Edit) removeWithin(dir string, files []string, maybe bool) {
	for _, file := range files {
		if within(file, dir) {
			e.replace(e.now.at(file), gone(), maybe)
		}
	}
}

// foldersWithTracked returns those that git clean enters without -d.
func (r *Repository) foldersWithTracked() map[string]bool {
	folders := map[string]bool{r.root: true, r.dir: true}
	for _, file := range r.allTracked() {
		for dir := path.Dir(file); !folders[dir] && dir != "/"; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	return folders
}

// takes says whether the options pick an untracked file.
func (how Clean) takes(file string, ignored truth) truth {
	if how.Ignored {
		ignored = no
	}
	for _, pattern := range how.Excludes {
		switch {
		case strings.ContainsAny(pattern, "/!"):
			ignored = maybe
		case ignored != maybe && glob.Match(pattern, glob.Unquote(path.Base(file))):
			ignored = yes
		case slices.ContainsFunc(split(file), func(name string) bool { return glob.Match(pattern, glob.Unquote(name)) }):
			ignored = max(ignored, maybe)
		}
	}
	if how.OnlyIgnored {
		return ignored
	}
	return yes - ignored
}
