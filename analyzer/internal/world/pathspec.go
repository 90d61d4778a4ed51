package world

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

// A pathspec is the paths that a command of git is limited to. One that includes nothing takes all.
type pathspec struct{ includes, excludes []pathPattern }

// A pathPattern names a path as it is spelled, or else as a glob in which a star also matches slashes.
type pathPattern struct{ literal, glob string }

func (p pathPattern) matches(file string) bool {
	return within(file, p.literal) || p.glob != "" && glob.Match(p.glob, glob.Unquote(file))
}

// pathspec reads some arguments, and reports whether it knows all their magic and they lie in the repository.
func (r *Repository) pathspec(args []string) (spec pathspec, ok bool) {
	for _, arg := range args {
		var magic []string
		if long, found := strings.CutPrefix(arg, ":("); found {
			list, rest, _ := strings.Cut(long, ")")
			magic, arg = strings.Split(list, ","), rest
		} else if short, found := strings.CutPrefix(arg, ":"); found {
			arg = strings.TrimLeft(short, "/!^")
			for _, sign := range short[:len(short)-len(arg)] {
				magic = append(magic, map[rune]string{'/': "top", '!': "exclude", '^': "exclude"}[sign])
			}
			arg = strings.TrimPrefix(arg, ":")
		}
		dir := r.dir
		if slices.Contains(magic, "top") {
			dir = r.root
		} else if path.IsAbs(arg) {
			dir = "/"
		}
		pattern := pathPattern{literal: path.Join(dir, glob.Quote(arg))}
		if strings.ContainsAny(arg, `*?[\`) && !slices.Contains(magic, "literal") {
			pattern.glob = path.Join(dir, strings.ReplaceAll(arg, "(", `\(`))
		}
		isUnknown := func(word string) bool { return word != "top" && word != "exclude" && word != "literal" }
		if slices.ContainsFunc(magic, isUnknown) || !within(pattern.literal, r.root) {
			return spec, false
		}
		if slices.Contains(magic, "exclude") {
			spec.excludes = append(spec.excludes, pattern)
		} else {
			spec.includes = append(spec.includes, pattern)
		}
	}
	return spec, true
}

// scopeOf returns one that holds all that a pathspec can match.
func (r *Repository) scopeOf(spec pathspec) (part scope) {
	for _, p := range spec.includes {
		if p.glob != "" {
			return scope{r.root}
		}
		part = append(part, p.literal)
	}
	if len(part) == 0 || len(part) > maxScope {
		return scope{r.root}
	}
	return part
}

func (s pathspec) matches(file string) bool {
	matches := func(p pathPattern) bool { return p.matches(file) }
	return (len(s.includes) == 0 || slices.ContainsFunc(s.includes, matches)) && !slices.ContainsFunc(s.excludes, matches)
}

// reachesInto reports whether it names something below a folder, and not the whole of it.
func (s pathspec) reachesInto(dir string) bool {
	return slices.ContainsFunc(s.includes, func(p pathPattern) bool { return !p.matches(dir) && (p.glob != "" || within(p.literal, dir)) })
}

// eachMatches reports whether each of its patterns matches one of some paths, without which git refuses most commands.
func (s pathspec) eachMatches(lists ...[]string) bool {
	return !slices.ContainsFunc(s.includes, func(p pathPattern) bool {
		return !slices.ContainsFunc(lists, func(list []string) bool { return slices.ContainsFunc(list, p.matches) })
	})
}
