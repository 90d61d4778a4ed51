package loss

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

const workingFiles = effect.Uncommitted | effect.Untracked | effect.Ignored

// Discarded returns the files whose work one of a result's Discard effects would lose, and whether that can be told.
func (i *Inspector) Discarded(e *effect.Effect, result *analyzer.Result) (files []string, known bool) {
	root, found := repositoryOf(e.Target.Path)
	unplaced := e.Target.Path == "" || (strings.ContainsAny(e.Target.Path, "$…") && !i.Holds(e.Target.Path))
	if !found || unplaced || e.Host != "" || !isPlain(result) {
		return nil, false
	}
	if e.Traits.Has(effect.Stashed) {
		addsStash := func(earlier effect.Effect) bool {
			return strings.HasPrefix(earlier.Program, "git stash") && earlier.Command != e.Command
		}
		stash, err := git(i.ctx, root, "for-each-ref", "refs/stash")
		return nil, err == nil && stash == "" && !slices.ContainsFunc(before(e, result), addsStash)
	}
	kinds := e.Traits & workingFiles
	if kinds == 0 || slices.ContainsFunc(before(e, result), func(earlier effect.Effect) bool { return bringsWork(&earlier, e, result) }) {
		return nil, false
	}
	scope := e.Target.Path
	// Without a pathspec, all but git clean act on the whole tree. A pattern's star also matches slashes.
	isPattern := !i.Holds(scope) && strings.ContainsAny(scope, "*?[")
	wholeTree := e.Span == e.Command && (e.Program != "git clean" || hasWord(result, ":"))
	if isPattern || wholeTree {
		scope = root
	}
	changes, err := i.changesAt(scope)
	kinds &^= stashedBefore(e, result)
	lost := slices.DeleteFunc(changes, func(c change) bool { return !kinds.Has(c.kind) })
	return i.precious(lost), err == nil && !i.statuses[root].recurses
}

func hasWord(result *analyzer.Result, prefix string) bool {
	return slices.ContainsFunc(result.Calls, func(call effect.Call) bool {
		return slices.ContainsFunc(call.Words, func(word string) bool { return strings.HasPrefix(word, prefix) })
	})
}

// isPlain reports whether git acts on the repository that the disk shows, and on no other.
func isPlain(result *analyzer.Result) bool {
	redirects := func(name string) bool {
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	}
	return !hasWord(result, "--git-dir") && !hasWord(result, "--work-tree") && !hasWord(result, "--recurse") &&
		!slices.ContainsFunc(result.Exported, redirects)
}

func before(e *effect.Effect, result *analyzer.Result) []effect.Effect {
	for at := range result.Effects {
		if &result.Effects[at] == e {
			return result.Effects[:at]
		}
	}
	return result.Effects
}

// bringsWork reports whether an earlier step can put work into the tree that the disk does not show yet.
func bringsWork(earlier, discard *effect.Effect, result *analyzer.Result) bool {
	switch subcommand, isGit := strings.CutPrefix(earlier.Program, "git "); {
	case earlier.Command == discard.Command || !earlier.Kind.Changes() || earlier.Target.Zone == effect.Temp:
		return false
	case !isGit:
		return earlier.Kind != effect.Delete && earlier.Target.Zone != effect.NoZone && earlier.Target.Zone != effect.Regenerable
	case strings.HasPrefix(subcommand, "stash"):
		return stashes(earlier, result) == 0
	case subcommand == "reset":
		return !slices.Contains(wordsAt(earlier, result), "--hard")
	default:
		return !slices.Contains([]string{"fetch", "pull", "push", "checkout", "switch", "branch", "tag", "clean", "restore"}, subcommand)
	}
}

func wordsAt(e *effect.Effect, result *analyzer.Result) []string {
	for _, call := range result.Calls {
		if call.Span == e.Command && path.Base(call.Words[0]) == "git" {
			return call.Words
		}
	}
	return nil
}

// stashes returns the kinds of work that the git stash behind an effect puts away whole.
func stashes(e *effect.Effect, result *analyzer.Result) effect.Traits {
	words := wordsAt(e, result)
	at := slices.Index(words, "stash")
	if at < 0 {
		return 0
	}
	kinds := effect.Uncommitted
	for words = words[at+1:]; len(words) > 0; words = words[1:] {
		switch words[0] {
		case "push", "-q", "--quiet":
		case "-m", "--message":
			words = words[min(1, len(words)-1):]
		case "-u", "--include-untracked":
			kinds |= effect.Untracked
		case "-a", "--all":
			kinds |= workingFiles
		default:
			return 0
		}
	}
	return kinds
}

func stashedBefore(e *effect.Effect, result *analyzer.Result) (kinds effect.Traits) {
	root, _ := repositoryOf(e.Target.Path)
	for _, earlier := range before(e, result) {
		if theirs, _ := repositoryOf(earlier.Target.Path); earlier.Program == "git stash" && earlier.Certainty == effect.Will && theirs == root {
			kinds |= stashes(&earlier, result)
		}
	}
	return kinds
}
