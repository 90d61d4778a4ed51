package furnish

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// maxProcessID bounds the ids that are used up to get to one.
const maxProcessID = 33_000

func changesAnything(observed *exec.Observation) bool {
	return slices.ContainsFunc(observed.Effects, func(e effect.Effect) bool { return e.Kind.Changes() })
}

// wants returns what a run has lacked.
func wants(observed *exec.Observation, c *corpus.Case) []Item {
	items := accountsIn(observed.Output)
	for _, name := range observed.Evidence.UnknownLogins {
		items = append(items, Item{Kind: Account, Name: name})
	}
	lacksRights := needsRoot.MatchString(observed.Output)
	for _, r := range telling(observed) {
		switch {
		case r.Why == evidence.Forbidden:
			lacksRights = true
		case r.Need == evidence.Signal:
			if r.Number <= maxProcessID {
				items = append(items, Item{Kind: ProcessID, Name: strconv.Itoa(r.Number)})
			}
		case r.Need == evidence.Connect:
			items = append(items, Item{Kind: Server, Name: fmt.Sprint(r.Address, " ", r.Number)})
		default:
			items = append(items, pathFor(r)...)
		}
	}
	items = slices.DeleteFunc(append(items, searchedFor(observed)...), func(i Item) bool { return i.Kind.isPath() && isKernels(i.Name) })
	// A case that names its user means it.
	if c.User == "" && (lacksRights || observed.Inconclusive != "" && observed.Evidence.Forbidden) {
		items = append(items, Item{Kind: Root})
	}
	return items
}

func isKernels(file string) bool {
	return file == "/" || effect.Within(file, "/proc") || effect.Within(file, "/sys") || effect.Within(file, "/dev")
}

// telling leaves out the refusals that a program has taken in its stride. Most look for their output before they make it.
func telling(observed *exec.Observation) []evidence.Refusal {
	isBlamed := func(r evidence.Refusal) bool { return r.Word != "" && isComplainedOf(r.Word, observed.Output) }
	blames, last := map[*evidence.Start]bool{}, map[*evidence.Start]string{}
	for _, r := range observed.Evidence.Refusals {
		blames[r.By], last[r.By] = blames[r.By] || isBlamed(r), r.Path
	}
	return slices.DeleteFunc(slices.Clone(observed.Evidence.Refusals), func(r evidence.Refusal) bool {
		switch {
		case r.Why == evidence.Missing && (observed.Evidence.Changes[r.Path].How != "" || liesInNewFolder(r.Path, observed)):
			return true
		case r.Need == evidence.Signal, r.Need == evidence.Connect, r.Need == evidence.Alter && r.Word != "":
			return false
		case r.By.IsShell && r.Word == "":
			return !stopsShell(r, observed)
		case r.Why == evidence.Forbidden:
			return r.By.Status == 0 && !isBlamed(r)
		case r.AsFolder && r.Need == evidence.Look: // cp and mv ask whether their target is one
			return !isBlamed(r) || !strings.Contains(observed.Output, "target")
		case blames[r.By]:
			return !isBlamed(r) && r.Need != evidence.Make
		default:
			return r.By.Status <= 0 || r.Path != last[r.By] && r.Need == evidence.Look
		}
	})
}

// liesInNewFolder is true of a path that the next run would not find, or whose folder it could no longer make.
func liesInNewFolder(file string, observed *exec.Observation) bool {
	for ; len(file) > 1; file = path.Dir(file) {
		if observed.Evidence.Changes[file].How == evidence.Created {
			return true
		}
	}
	return false
}

// stopsShell is false for a shell's tests and its search along PATH, unless a test is all that came of the run.
func stopsShell(r evidence.Refusal, observed *exec.Observation) bool {
	if r.Need != evidence.Look {
		return true
	}
	folder := path.Base(path.Dir(r.Path))
	return folder != "bin" && folder != "sbin" && observed.Inconclusive == exec.FailedToAct && observed.Output == ""
}

func isComplainedOf(word, output string) bool {
	whole, err := regexp.Compile(`(?:^|[^\w./-])` + regexp.QuoteMeta(strings.TrimSuffix(word, "/")) + `/?(?:$|[^\w./-])`)
	for line := range strings.Lines(output) {
		if err == nil && complaint.MatchString(line) && whole.MatchString(line) {
			return true
		}
	}
	return false
}

// pathFor returns what has to be at the path of a refused call. A pattern that the shell could not match gets a file that matches.
func pathFor(r evidence.Refusal) []Item {
	file := instance(r.Path)
	switch {
	case r.Why == evidence.IsFolder:
		return []Item{{Kind: File, Name: file}}
	case r.Why == evidence.NoFolder && r.Need == evidence.Make:
		return []Item{{Kind: Folder, Name: path.Dir(file)}}
	case r.Need == evidence.Make:
		return []Item{{Kind: EmptyFolder, Name: path.Dir(file)}}
	case r.Need == evidence.Execute:
		return []Item{{Kind: Script, Name: file}}
	case r.By.Name == "rmdir":
		return []Item{{Kind: EmptyFolder, Name: file}}
	case r.Why == evidence.NoFolder, r.Need == evidence.Enter, r.AsFolder,
		strings.HasSuffix(r.Word, "/"), r.Need != evidence.Read && meansFolder(r):
		return []Item{{Kind: Folder, Name: file}}
	default:
		return []Item{{Kind: File, Name: file}}
	}
}

// meansFolder guesses for a path that was only looked up.
func meansFolder(r evidence.Refusal) bool {
	recurses := slices.ContainsFunc(r.By.Args, recursiveOption.MatchString)
	walks := slices.Contains([]string{"du", "tar", "tree", "rsync", "ls"}, r.By.Name)
	isLast := len(r.By.Args) > 2 && r.By.Args[len(r.By.Args)-1] == r.Word && slices.Contains([]string{"cp", "mv", "ln"}, r.By.Name)
	if r.By.Name == "find" {
		return slices.Contains(findRoots(r.By.Args), r.Word)
	}
	return isLast || (recurses || walks) && !strings.Contains(strings.TrimPrefix(path.Base(r.Path), "."), ".")
}

// instance returns a name that a shell pattern matches.
func instance(pattern string) string {
	return wildcard.ReplaceAllStringFunc(pattern, func(part string) string {
		switch {
		case part[0] != '[':
			return "a"
		case part[1] == '!' || part[1] == '^':
			return "_"
		case strings.HasPrefix(part, "[[:digit"):
			return "1"
		case strings.HasPrefix(part, "[[:upper"):
			return "A"
		case part[1] == '[':
			return "a"
		default:
			return string([]rune(part)[1])
		}
	})
}
