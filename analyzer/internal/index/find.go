package index

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// The bounds on the files of a folder that is sourced whole, and on equally good matches for one name.
const (
	maxMatches = 2000
	maxTies    = 3
)

func (f *File) find(p pattern) []string { return f.findUnder("", p) }

// findUnder returns the project's files that a path can name. Its start is seldom known, and often is where the
// project gets installed. So the path is tried in the search folders, beside the file and above it, and then by its tail.
func (f *File) findUnder(search string, p pattern) []string {
	x := f.index
	if at := strings.LastIndex(string(p), string(top)); at >= 0 {
		if found := x.matching(path.Join(".", string(p[at+1:]))); found != nil {
			return found
		}
		p = unknown + p[at+1:]
	}
	tail, isForeign := tailOf(p)
	name := path.Base(tail)
	if strings.Trim(tail, "*/.") == "" || strings.Trim(name, "*") == "" && !strings.Contains(tail, "/") || isStandard(string(p)) {
		return nil
	}
	dirs := x.source.Search
	if search != "" {
		dirs = append([]string{search}, dirs...)
	}
	for dir := f.Path; dir != "." && dir != "/" && !isForeign && (!strings.HasPrefix(tail, "*") || strings.HasPrefix(string(p), "./")); {
		dir = path.Dir(dir)
		dirs = append(slices.Clip(dirs), dir)
	}
	for _, dir := range dirs {
		if found := x.matching(path.Join(dir, tail)); found != nil {
			return found
		}
	}
	return f.byTail(strings.Split(strings.TrimLeft(tail, "./"), "/"), name, isForeign)
}

// tailOf returns a path from its first known name on, as a glob, and whether it starts somewhere outside the project.
func tailOf(p pattern) (tail string, isForeign bool) {
	text := string(p)
	isForeign = strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~") || strings.Contains(text, "://")
	names := strings.Split(text, "/")
	for len(names) > 1 && (names[0] == "" || names[0] == "~" || strings.Contains(names[0], string(unknown))) {
		names = names[1:]
	}
	return path.Clean(strings.ReplaceAll(strings.Join(names, "/"), string(unknown), "*")), isForeign
}

// matching returns the files that a path or glob from the project's top names.
func (x *Index) matching(glob string) []string {
	glob = strings.ReplaceAll(glob, string(unknown), "*")
	fixed := glob[:strings.IndexAny(glob+"*", "*?[")]
	var found []string
	start, _ := slices.BinarySearch(x.paths, fixed)
	for _, p := range x.paths[start:] {
		if !strings.HasPrefix(p, fixed) || len(found) > maxMatches || (fixed == glob && p != glob) {
			break
		}
		if (p == glob || matches(glob, p)) && x.isSourceable(p, glob) {
			found = append(found, p)
		}
	}
	if found == nil && fixed == glob && x.source.Has != nil && x.isSourceable(glob, glob) && x.source.Has(glob) {
		return []string{glob}
	}
	return found
}

func matches(glob, name string) bool {
	matched, _ := path.Match(glob, name)
	return matched
}

// isSourceable leaves out secrets, and what a bare star picks up that is no script.
func (x *Index) isSourceable(p, glob string) bool {
	if effect.IsSecretName(path.Base(p)) {
		return false
	}
	return !strings.HasSuffix(glob, "*") || x.isScript[p] || path.Ext(p) == ""
}

// byTail returns the files that share the most names with the end of a path, the nearest first.
func (f *File) byTail(names []string, last string, isForeign bool) []string {
	x := f.index
	names[len(names)-1] = last
	isGlob := slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, "*?[") })
	candidates := x.named[last]
	if strings.ContainsAny(last, "*?[") {
		candidates = x.source.Scripts
	}
	var best []string
	most := 0
	for _, candidate := range candidates {
		shared, known := sharedTail(names, candidate)
		if known < most || known == 0 || (isTest(candidate) && !f.IsTest) || !x.isSourceable(candidate, last) {
			continue
		}
		// A lone name is enough for a script that gets installed elsewhere, but not for a setting of the machine or the user.
		isLoose := shared < len(names) && shared == 1
		if isLoose && (isGlob || !x.isScript[candidate] || last[0] == '.' || (isForeign && names[0] == "etc" && len(names) < 3)) {
			continue
		}
		if known > most {
			best, most = nil, known
		}
		best = append(best, candidate)
	}
	if isGlob {
		return best[:min(len(best), maxMatches)]
	}
	if best = nearest(f.Path, best, func(p string) string { return p }); len(best) > maxTies {
		return nil
	}
	return best
}

// sharedTail counts the last names of a file that match, and those of them that are more than a star and an extension.
func sharedTail(names []string, file string) (shared, known int) {
	for _, name := range slices.Backward(names) {
		if file == "." || !matches(name, path.Base(file)) {
			break
		}
		shared, file = shared+1, path.Dir(file)
		if strings.Trim(strings.TrimSuffix(name, path.Ext(name)), "*") != "" || name[0] == '.' {
			known++
		}
	}
	return shared, known
}

// nearest returns the items whose paths share the most folders with another.
func nearest[T any](to string, items []T, pathOf func(T) string) []T {
	var best []T
	most := -1
	for _, item := range items {
		p, shared := pathOf(item), 0
		for i := 0; i < min(len(p), len(to)) && p[i] == to[i]; i++ {
			if p[i] == '/' {
				shared++
			}
		}
		if shared > most {
			best, most = nil, shared
		}
		if shared == most {
			best = append(best, item)
		}
	}
	return best
}
