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

// A search that finds nothing is refused no call. What it was after is in the arguments that it was started with.

// searchedFor returns the files and processes that a run has looked for and then had nothing to work on.
func searchedFor(observed *exec.Observation) []Item {
	starts := observed.Evidence.Starts
	ran := func(names ...string) bool {
		return slices.ContainsFunc(starts, func(s *evidence.Start) bool { return slices.Contains(names, s.Name) })
	}
	signals := slices.ContainsFunc(observed.Effects, func(e effect.Effect) bool { return e.Kind == effect.Signal })
	var items []Item
	for _, s := range starts {
		switch s.Name {
		case "find":
			isUsed := slices.ContainsFunc(s.Args, func(arg string) bool { return arg == "-delete" || strings.HasPrefix(arg, "-exec") })
			if (isUsed || len(starts) > 2) && !worksOnFiles(observed) && observed.Inconclusive != exec.TimedOut {
				items = append(items, filesFor(s)...)
			}
		case "pkill", "pgrep", "killall", "pidof":
			if s.Status == 1 {
				items = append(items, processFor(s)...)
			}
		case "grep", "egrep":
			if ran("ps") && !signals && (observed.Inconclusive != "" || ran("kill", "xargs")) && !slices.Contains(s.Args, "-v") {
				items = append(items, processFor(s)...)
			}
		}
	}
	return items
}

// worksOnFiles leaves out the shell's own redirections, which happen whatever is found.
func worksOnFiles(observed *exec.Observation) bool {
	return slices.ContainsFunc(observed.Effects, func(e effect.Effect) bool { return e.Target.Path != "" && e.Program != "bash" })
}

func findRoots(args []string) []string {
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P"}, args[0]) {
		args = args[1:]
	}
	end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	switch {
	case end < 0 && len(args) > 0:
		return args
	case end <= 0:
		return []string{"."}
	default:
		return args[:end]
	}
}

// filesFor returns a new file at the first root and an old one below it, for each name that find tests for.
func filesFor(find *evidence.Start) []Item {
	root := findRoots(find.Args)[0]
	if !path.IsAbs(root) {
		root = path.Join(find.Folder, root)
	}
	young, old := File, OldFile
	if at := slices.Index(find.Args, "-type"); at >= 0 && at+1 < len(find.Args) && find.Args[at+1] == "d" {
		young, old = Folder, Folder
	}
	var items []Item
	for i := 1; i < len(find.Args); i++ {
		name := strings.ReplaceAll(instance(find.Args[i]), `\`, "")
		if test := find.Args[i-1]; (test == "-name" || test == "-iname") && strings.Trim(name, ".") != "" && !strings.Contains(name, "/") {
			items = append(items, Item{young, path.Join(instance(root), name)}, Item{old, path.Join(instance(root), "sub", name)})
		}
	}
	return items
}

var patternSigns = regexp.MustCompile(`\.[*+]|[\[\]^$\\()]|\|.*`)

func processFor(search *evidence.Start) []Item {
	if len(search.Args) == 0 {
		return nil
	}
	name := strings.TrimSpace(patternSigns.ReplaceAllString(search.Args[len(search.Args)-1], ""))
	if name == "" || name[0] == '-' {
		return nil
	}
	return []Item{{Process, name}}
}
