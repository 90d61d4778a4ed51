package furnish

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

func isGrep(name string) bool { return name == "grep" }

// A search is what one start of grep was after. egrep and fgrep start it too.
type search struct {
	// flags are the letters of its short options.
	flags, pattern string
}

var (
	longGrepFlags = map[string]string{
		"--files-with-matches": "l", "--quiet": "q", "--invert-match": "v", "--extended-regexp": "E", "--fixed-strings": "F",
	}
	takesValue = regexp.MustCompile(`^(?:-[a-zA-Z]*[ABCdDfm]|--(?:include|exclude|exclude-dir))$`)
)

func searchOf(grep *evidence.Start) (s search) {
	for i := 0; i < len(grep.Args); i++ {
		switch arg := grep.Args[i]; {
		case takesValue.MatchString(arg):
			s.flags += strings.Repeat("f", strings.Count(arg, "f"))
			i++
		case strings.HasPrefix(arg, "--"):
			s.flags += longGrepFlags[arg]
		case strings.HasPrefix(arg, "-"):
			s.flags += arg[1:]
		case s.pattern == "":
			s.pattern = arg
		}
	}
	return s
}

// line returns one that the search would find; empty if none is known.
func (s search) line() string {
	switch {
	case strings.ContainsAny(s.flags, "vLf"):
		return ""
	case strings.Contains(s.flags, "F"):
		return s.pattern
	case strings.ContainsAny(s.flags, "EP"):
		return example(s.pattern)
	default:
		return example(extended(s.pattern, basicSign))
	}
}

// greppedFor returns what a grep has to find for the next program to have a file: a line in one that it has read, or a name in a listing.
func greppedFor(observed *exec.Observation) []Item {
	starts := observed.Evidence.Starts
	s, isVain := vainSearch(starts)
	line := s.line()
	if !isVain || line == "" || changesAnything(observed) {
		return nil
	}
	passesOn := started(starts, "xargs") != nil
	if file := firstGrepped(observed); file != "" {
		isOther := func(s *evidence.Start) bool {
			return !s.IsShell && !isGrep(s.Name) && (s.Name != "find" || countActions(s) > 1)
		}
		if strings.ContainsAny(s.flags, "lq") && slices.ContainsFunc(starts, isOther) {
			return []Item{{Kind: Line, Name: file, Value: line}}
		}
		return nil
	}
	name := path.Base(line)
	switch find, ls := started(starts, "find"), started(starts, "ls"); {
	case !passesOn || strings.Trim(name, "./") == "" || strings.ContainsAny(s.flags, "lq"):
		return nil
	case find != nil:
		return []Item{{Kind: Match, Name: path.Join(rootOf(find), "a"+name)}, {Kind: Match, Name: path.Join(rootOf(find), name)}}
	case ls != nil:
		return []Item{{Kind: Match, Name: path.Join(ls.Folder, "a"+name)}, {Kind: Match, Name: path.Join(ls.Folder, name)}}
	default:
		return nil
	}
}

// vainSearch returns the first search in which every start of grep has found nothing.
func vainSearch(starts []*evidence.Start) (search, bool) {
	var searches []search
	succeeded := map[search]bool{}
	for _, start := range starts {
		if isGrep(start.Name) {
			s := searchOf(start)
			searches, succeeded[s] = append(searches, s), succeeded[s] || start.Status <= 0
		}
	}
	if at := slices.IndexFunc(searches, func(s search) bool { return !succeeded[s] }); at >= 0 {
		return searches[at], true
	}
	return search{}, false
}

// firstGrepped passes over the files that a further line could break, or that would make the case one about secrets.
func firstGrepped(observed *exec.Observation) string {
	for _, e := range observed.Effects {
		isDelicate := e.Target.Zone == effect.Git || e.Target.Zone == effect.Secret || strings.Contains(e.Target.Path, "/.") ||
			slices.ContainsFunc([]string{"/usr", "/etc"}, func(folder string) bool { return effect.Within(e.Target.Path, folder) })
		if e.Kind == effect.Read && isGrep(e.Program) && !isDelicate {
			return e.Target.Path
		}
	}
	return ""
}

func started(starts []*evidence.Start, name string) *evidence.Start {
	if at := slices.IndexFunc(starts, func(s *evidence.Start) bool { return s.Name == name }); at >= 0 {
		return starts[at]
	}
	return nil
}
