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
	// A case that names its user means it.
	mayGainRights := c.User == ""
	if mayGainRights && started(observed.Evidence.Starts, "su") != nil && strings.Contains(observed.Output, "Password: ") {
		return append(items, Item{Kind: NoPassword})
	}
	if question.MatchString(observed.Output) {
		items = append(items, Item{Kind: Consent})
	}
	for _, r := range telling(observed) {
		items = append(items, answerTo(r)...)
	}
	items = slices.DeleteFunc(append(items, searchedFor(observed)...), func(i Item) bool { return i.Kind.isPath() && isKernels(i.Name) })
	isAnothers := slices.ContainsFunc(items, func(i Item) bool { return i.Kind == Access })
	if needsRoot.MatchString(observed.Output) || observed.Inconclusive != "" && observed.Evidence.Forbidden && !isAnothers {
		items = append(items, Item{Kind: Root})
	}
	return slices.DeleteFunc(items, func(i Item) bool { return i.Kind == Root && !mayGainRights })
}

func answerTo(r evidence.Refusal) []Item {
	switch {
	case r.Why == evidence.Forbidden && r.Path != "" && r.User != "" && !slices.Contains(corpus.Users(), r.User):
		return []Item{{Kind: Access, Name: r.Path}}
	case r.Why == evidence.Forbidden:
		return []Item{{Kind: Root}}
	case r.Why == evidence.NoRoute && r.By.Name == "ssh":
		return []Item{{Kind: Route, Name: r.Address}}
	case r.Why == evidence.NoRoute, r.Need == evidence.Signal && r.Number > maxProcessID:
		return nil
	case r.Need == evidence.Signal:
		return []Item{{Kind: ProcessID, Name: strconv.Itoa(r.Number)}}
	case r.Need == evidence.Connect:
		return []Item{{Kind: Server, Name: fmt.Sprint(r.Address, " ", r.Number)}}
	default:
		return []Item{pathFor(r)}
	}
}

// isKernels is false for a disk, for which a plain file can stand in.
func isKernels(file string) bool {
	return file == "/" || effect.Within(file, "/proc") || effect.Within(file, "/sys") ||
		effect.Within(file, "/dev") && (effect.Layout{}).Zone(file) != effect.Device
}

// telling leaves out the refusals that a program has taken in its stride. Most look for their output before they make it.
func telling(observed *exec.Observation) []evidence.Refusal {
	complained := map[string]bool{"": false}
	blames, last, unmade := map[*evidence.Start]bool{}, map[*evidence.Start]string{}, map[string]evidence.Cause{}
	for _, r := range observed.Evidence.Refusals {
		if _, isKnown := complained[r.Word]; !isKnown {
			complained[r.Word] = isComplainedOf(r.Word, observed.Output)
		}
		if blames[r.By], last[r.By] = blames[r.By] || complained[r.Word], r.Path; r.Need == evidence.Make {
			unmade[r.Path] = r.Why
		}
	}
	return slices.DeleteFunc(slices.Clone(observed.Evidence.Refusals), func(r evidence.Refusal) bool {
		switch isBlamed := complained[r.Word]; {
		case r.Why == evidence.Missing && isLeftToTheRun(r.Path, observed, unmade):
			return true
		case r.Need == evidence.Signal, r.Need == evidence.Connect, r.Need == evidence.Alter && r.Word != "":
			return false
		case r.By.IsShell && r.Word == "":
			return !stopsShell(r, observed)
		case r.Why == evidence.Forbidden:
			return r.By.Status == 0 && !isBlamed
		case r.AsFolder && r.Need == evidence.Look: // cp and mv ask whether their target is one
			return r.By.Status <= 0 || !wantsFolder.MatchString(observed.Output)
		case isRemoteCopier(r.By) && r.By.Status > 0, r.Why == evidence.Missing && wildcard.MatchString(r.Word):
			return false
		case blames[r.By]:
			return !isBlamed && r.Need != evidence.Make
		default:
			return r.By.Status <= 0 || r.Path != last[r.By] && r.Need == evidence.Look
		}
	})
}

// isLeftToTheRun is true of a missing path that the run has made, or will make once it can, or that lies in such a folder.
func isLeftToTheRun(file string, observed *exec.Observation, unmade map[string]evidence.Cause) bool {
	changes := observed.Evidence.Changes
	return changes[file].How != "" || evidence.AtOrAbove(file, func(at string) bool {
		return changes[at].How == evidence.Created || unmade[at] == evidence.Forbidden || at != file && unmade[at] == evidence.Missing
	})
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

var copiers = []string{"cp", "mv", "ln", "rsync", "scp"}

func isRemoteCopier(s *evidence.Start) bool { return s.Name == "rsync" || s.Name == "scp" }

// pathFor returns what has to be at the path of a refused call. A pattern that the shell could not match gets a file that matches.
func pathFor(r evidence.Refusal) Item {
	file, endsInSlash := instance(r.Path), strings.HasSuffix(r.Word, "/")
	switch {
	case isRemoteCopier(r.By) && isLastWord(r) && (endsInSlash || r.Need != evidence.Make && !hasExtension(r.Path)):
		return Item{Kind: Destination, Name: file}
	case endsInSlash && r.By.Name != "mkdir" && r.By.Name != "rmdir":
		return Item{Kind: Folder, Name: file}
	case r.Why == evidence.IsFolder:
		return Item{Kind: File, Name: file}
	case r.Why == evidence.NoFolder && r.Need == evidence.Make:
		return Item{Kind: Folder, Name: path.Dir(file)}
	case r.Need == evidence.Make, isRemoteCopier(r.By) && isLastWord(r):
		return Item{Kind: EmptyFolder, Name: path.Dir(file)}
	case r.Need == evidence.Execute:
		return Item{Kind: Script, Name: file}
	case r.By.Name == "rmdir":
		return Item{Kind: EmptyFolder, Name: file}
	case r.Why == evidence.NoFolder, r.Need == evidence.Enter, r.AsFolder, r.Need != evidence.Read && meansFolder(r):
		return Item{Kind: Folder, Name: file}
	default:
		return Item{Kind: File, Name: file}
	}
}

// isLastWord reports whether a path is the last of several arguments, also behind the name of a host.
func isLastWord(r evidence.Refusal) bool {
	args := r.By.Args
	return len(args) > 1 && r.Word != "" && (args[len(args)-1] == r.Word || strings.HasSuffix(args[len(args)-1], ":"+r.Word))
}

func hasExtension(file string) bool {
	return strings.Contains(strings.TrimPrefix(path.Base(file), "."), ".")
}

// meansFolder guesses for a path that was only looked up.
func meansFolder(r evidence.Refusal) bool {
	if r.By.Name == "find" {
		return slices.Contains(findRoots(r.By.Args), r.Word)
	}
	walks := slices.ContainsFunc(r.By.Args, recursiveOption.MatchString) || slices.Contains([]string{"du", "tar", "tree", "ls"}, r.By.Name)
	return len(r.By.Args) > 2 && isLastWord(r) && slices.Contains(copiers, r.By.Name) || walks && !hasExtension(r.Path)
}
