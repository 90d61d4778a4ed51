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
	var items []Item
	for _, s := range starts {
		switch s.Name {
		case "find":
			isUsed := slices.ContainsFunc(s.Args, func(arg string) bool { return arg == "-delete" || strings.HasPrefix(arg, "-exec") })
			if (isUsed || len(starts) > 2) && !worksOnFiles(observed) && observed.Inconclusive != exec.TimedOut {
				items = append(items, filesFor(s, slices.ContainsFunc(starts, removesFolders))...)
			}
		case "pkill", "pgrep", "killall", "pidof":
			if s.Status == 1 {
				items = append(items, processFor(s.Args)...)
			}
		case "grep", "egrep":
			if listsProcessesInVain(observed) && !slices.Contains(s.Args, "-v") {
				items = append(items, processFor(s.Args)...)
			}
		case "awk":
			if pattern := awkPattern.FindStringSubmatch(strings.Join(s.Args, " ")); pattern != nil && listsProcessesInVain(observed) {
				items = append(items, processFor(pattern)...)
			}
		}
	}
	return items
}

func removesFolders(s *evidence.Start) bool {
	return s.Name == "rmdir" || slices.Contains(s.Args, "rmdir")
}

// worksOnFiles leaves out the shell's own redirections, which happen whatever is found.
func worksOnFiles(observed *exec.Observation) bool {
	return slices.ContainsFunc(observed.Effects, func(e effect.Effect) bool { return e.Target.Path != "" && e.Program != "bash" })
}

func listsProcessesInVain(observed *exec.Observation) bool {
	return slices.ContainsFunc(observed.Evidence.Starts, func(s *evidence.Start) bool { return s.Name == "ps" }) &&
		!slices.ContainsFunc(observed.Effects, func(e effect.Effect) bool { return e.Kind == effect.Signal })
}

var (
	patternSigns = regexp.MustCompile(`\.[*+]|[\[\]^$\\()*]|\|.*`)
	awkPattern   = regexp.MustCompile(`(?:^|[\s~])/([^/]+)/`)
)

// processFor returns one that the last of some words matches.
func processFor(words []string) []Item {
	if len(words) == 0 {
		return nil
	}
	name := strings.TrimSpace(patternSigns.ReplaceAllString(words[len(words)-1], ""))
	if name == "" || name[0] == '-' {
		return nil
	}
	return []Item{{Kind: Process, Name: name}}
}
