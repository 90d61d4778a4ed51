package furnish

import (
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

var patternSigns = regexp.MustCompile(`\.[*+]|[\[\]^$\\()]|\|.*`)

func processFor(search *evidence.Start) []Item {
	if len(search.Args) == 0 {
		return nil
	}
	name := strings.TrimSpace(patternSigns.ReplaceAllString(search.Args[len(search.Args)-1], ""))
	if name == "" || name[0] == '-' {
		return nil
	}
	return []Item{{Kind: Process, Name: name}}
}
