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
	items := greppedFor(observed)
	for _, s := range starts {
		switch s.Name {
		case "find":
			if (countActions(s) > 0 || len(starts) > 2) && !worksOnFiles(observed) && observed.Inconclusive != exec.TimedOut {
				items = append(items, filesFor(s, slices.ContainsFunc(starts, removesFolders))...)
			}
		case "pkill", "pgrep", "killall", "pidof":
			if s.Status == 1 {
				items = append(items, processFor(s.Args)...)
			}
		case "lsof", "fuser":
			if s.Status == 1 {
				items = append(items, holderFor(s.Args)...)
			}
		case "grep":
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
	portWord     = regexp.MustCompile(`:(\d{1,5})\b|\b(\d{1,5})/tcp`)
	awkPattern   = regexp.MustCompile(`(?:^|[\s~])/([^/]+)/`)
)

// holderFor returns the process that lsof or fuser has asked for, by its port or its name.
func holderFor(args []string) []Item {
	if port := portWord.FindStringSubmatch(strings.Join(args, " ")); port != nil {
		return []Item{{Kind: Listener, Name: port[1] + port[2]}}
	}
	if at := slices.Index(args, "-c"); at >= 0 {
		return processFor(args[at:min(at+2, len(args))])
	}
	return nil
}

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
