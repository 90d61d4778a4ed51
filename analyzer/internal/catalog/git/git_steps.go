package git

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/files"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A gitStep tells the world what a subcommand does to the work tree, the index and the stashes.
type gitStep func(c *call, r *world.Repository)

// gitStepOf returns the step of a call; nil if it changes none of those.
func gitStepOf(c *call) (step gitStep, changesFiles bool) {
	work := gitWorkOf(c)
	if c.Is(cmd.DryRun) && !c.Has("--cached") || c.Has("-n --dry-run") && c.Name == "git rm" ||
		c.Gives("--dry-run") && c.Name == "git commit" {
		return nil, false
	}
	switch c.Name {
	case "git clean":
		return stepClean, true
	case "git worktree remove":
		return func(c *call, r *world.Repository) { r.RemoveWorkTree(c.Has("-f --force")) }, true
	case "git stash drop", "git stash clear", "git stash", "git stash save":
		step = stepStash
	case "git add", "git stage":
		step = stepAdd
	case "git commit":
		step = stepCommit
	case "git reset":
		step = stepReset
	case "git checkout", "git switch":
		step = stepCheckout
	case "git restore":
		step = stepRestore
	case "git merge":
		step = stepMerge
	case "git branch":
		step = stepBranch
	case "git rm":
		return stepRemove, true
	case "git mv":
		return stepMove, true
	case "git checkout-index", "git read-tree":
		step = stepPlumbing
	default:
		if work&gitSwapsTree != 0 || c.Name == "git update-ref" || c.Name == "git update-index" {
			step = func(_ *call, r *world.Repository) { r.Integrate() }
		}
	}
	if work&^gitReadsTree == 0 {
		return nil, false
	}
	return step, work&gitSwapsTree != 0
}

// gitLikelyPaths returns the operands that a step is likely to keep to; none if it needs the whole work tree.
func gitLikelyPaths(c *call) []value.Field {
	switch {
	case c.Name == "git restore" || c.Name == "git rm" || c.Name == "git clean":
		return c.Operands
	case c.Name == "git stash" && c.Dashes >= 0:
		return c.Operands[c.Dashes:]
	case c.Name != "git checkout" || len(c.Operands) == 0:
		return nil
	case c.Dashes >= 0:
		return c.Operands[c.Dashes:]
	case gitMayNameFolder(c, c.Operands[0]):
		return c.Operands
	default:
		return c.LaterOperands()
	}
}

// gitIsRedirected reports whether git is sent to other files than those of the repository around its folder, or reads paths differently.
func gitIsRedirected(c *call, own []cmd.Given) bool {
	for _, name := range [...]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"} {
		if set := c.Getenv(name); set.Payload().Origin != effect.FromEnvironment && (len(set) > 1 || !set[0].Empty()) {
			return true
		}
	}
	return c.Has("--recurse-submodules") || slices.ContainsFunc(own, func(given cmd.Given) bool {
		key, _, _ := strings.Cut(strings.ToLower(given.Value.String()), "=")
		return wordlist.Has("--git-dir --work-tree --bare --config-env", given.Name) || strings.HasSuffix(given.Name, "-pathspecs") ||
			given.Name == "-c" && wordlist.Has("core.worktree core.excludesfile submodule.recurse clean.requireforce", key)
	})
}

// gitTexts returns the words that git is given for some operands. One that is not known becomes magic that nothing follows.
func gitTexts(c *call, operands []value.Field) (all []string) {
	for _, operand := range operands {
		texts, known := c.Texts(operand)
		if !known {
			texts = []string{":(unknown)"}
		}
		all = append(all, texts...)
	}
	return all
}

func gitRevision(operands []value.Field) string {
	if len(operands) == 0 {
		return "HEAD"
	}
	if text, known := operands[0].Known(); known && text != "" {
		return text
	}
	return world.UnknownRevision
}

// gitPicksLines reports whether a person, or a file, says what a call takes.
func gitPicksLines(c *call) bool { return c.Has("-p --patch --interactive --pathspec-from-file") }

func stepAdd(c *call, r *world.Repository) {
	how := world.Untracked
	switch {
	case gitPicksLines(c) || c.Has("-i -e --edit -N --intent-to-add --ignore-removal --no-all"):
		r.Integrate()
		return
	case len(c.Operands) == 0 && !c.Has("-A --all -u --update"):
		return
	case c.Has("-u --update"):
		how = world.OnlyTracked
	case c.Has("-f --force"):
		how = world.IgnoredToo
	}
	r.Add(gitTexts(c, c.Operands), how)
}

func stepCommit(c *call, r *world.Repository) {
	if gitPicksLines(c) || c.Has("-i --include --short --porcelain") || !c.Has("-m --message -F --file -C --fixup --no-edit") {
		r.Integrate()
		return
	}
	r.Commit(world.Commit{All: c.Has("-a --all"), Paths: gitTexts(c, c.Operands), Amend: c.Has("--amend"), AllowEmpty: c.Has("--allow-empty")})
}

func stepMerge(c *call, r *world.Repository) {
	if len(c.Operands) == 1 {
		r.Merge(gitRevision(c.Operands))
	} else {
		r.Integrate()
	}
}

func stepBranch(c *call, r *world.Repository) {
	if name, known := value.Join(c.FirstOperand()).Known(); known && len(c.Args) == len(c.Operands) {
		r.Branch(name, gitRevision(c.LaterOperands()))
	} else if !c.Has("-d -D --delete") {
		r.Branch("", world.UnknownRevision)
	}
}

// gitRevisionAndPaths parts operands as git does: at "--", or else by whether the first names a commit.
func gitRevisionAndPaths(c *call, r *world.Repository) (revisions []value.Field, paths []string) {
	at := c.Dashes
	if at < 0 {
		at = min(1, len(c.Operands))
		if at == 1 && (c.Operands[0].HasGlob() || !r.Names(gitRevision(c.Operands)) && r.Knows(gitTexts(c, c.Operands[:1]))) {
			at = 0
		}
	}
	return c.Operands[:at], gitTexts(c, c.Operands[at:])
}

func stepReset(c *call, r *world.Repository) {
	revisions, paths := gitRevisionAndPaths(c, r)
	switch revision := gitRevision(revisions); {
	case gitPicksLines(c) || c.Has("--merge --keep"):
		r.Integrate()
	case c.Has("--hard"):
		r.Reset(revision, world.Hard)
	case len(paths) > 0:
		r.Unstage(revision, paths)
	case c.Has("--soft"):
		r.Reset(revision, world.Soft)
	default:
		r.Reset(revision, world.Mixed)
	}
}

func stepCheckout(c *call, r *world.Repository) {
	revisions, paths := c.Operands, []string(nil)
	branch, makesBranch := c.Value("-b -B -c -C --create --force-create")
	if c.Name == "git checkout" && !makesBranch {
		revisions, paths = gitRevisionAndPaths(c, r)
	}
	force := c.Has("-f --force --discard-changes")
	switch {
	case c.Has(gitSides) && len(c.Operands) > 0:
		r.Restore(world.Restore{Paths: gitTexts(c, c.Operands), WorkTree: true, Overlay: true, SkipsUnmerged: true})
	case c.Has("-m --merge --orphan") && len(paths) == 0 && !force:
		r.Integrate()
	case c.Has("--pathspec-from-file --orphan"):
		r.Unknown()
	case len(paths) > 0 || c.Has("-p --patch"):
		how := world.Restore{Paths: paths, WorkTree: true, Overlay: !c.Has("--no-overlay")}
		if len(revisions) > 0 {
			how.Source, how.Index = gitRevision(revisions), true
		}
		r.Restore(how)
	default:
		r.Switch(world.Switch{
			Revision: gitRevision(revisions), NewBranch: branch.String(), Resets: c.Has("-B -C --force-create"),
			Force: force, SparesUntracked: !c.Has("-f --force"), Detach: c.Has("-d --detach"),
		})
	}
}

func stepRestore(c *call, r *world.Repository) {
	how := world.Restore{Paths: gitTexts(c, c.Operands), Index: c.Has("-S --staged"), Overlay: c.Has("--overlay")}
	how.WorkTree = !how.Index || c.Has("-W --worktree")
	if source, given := c.Value("-s --source"); given {
		how.Source = gitRevision([]value.Field{source})
	} else if how.Index {
		how.Source = "HEAD"
	}
	if how.SkipsUnmerged = c.Has(gitSides); c.Has("--pathspec-from-file") {
		r.Unknown()
	} else {
		r.Restore(how)
	}
}

func stepPlumbing(c *call, r *world.Repository) {
	switch {
	case c.Name == "git read-tree" && c.Has("-u") && c.Has("--reset"):
		r.ReadTree(gitRevision(c.Operands))
	case c.Name == "git checkout-index" && c.Has("-f --force") && !c.Has("--prefix") && !gitChecksOutNothing(c) && !gitChecksOutAside(c):
		r.Restore(world.Restore{Paths: gitTexts(c, c.Operands), WorkTree: true, Overlay: true})
	default:
		r.Integrate()
	}
}

func stepClean(c *call, r *world.Repository) {
	how := world.Clean{Paths: gitTexts(c, c.Operands), Folders: c.Has("-d"), Ignored: c.Has("-x"), OnlyIgnored: c.Has("-X")}
	for _, given := range c.Options {
		switch text, known := given.Value.Known(); {
		case given.Name == "-f" || given.Name == "--force":
			how.Forces++
		case given.HasValue && known:
			how.Excludes = append(how.Excludes, text)
		case given.HasValue:
			r.Unknown()
			return
		}
	}
	if c.Has("-i --interactive") {
		how.Forces = max(how.Forces, 1)
	}
	r.Clean(how)
}

func stepRemove(c *call, r *world.Repository) {
	r.Remove(gitTexts(c, c.Operands), world.GitRemoval{
		Force: c.Has("-f --force"), Cached: c.Has("--cached"), Recursive: c.Is(cmd.Recursive), IgnoreUnmatched: c.Has("--ignore-unmatch"),
	})
}

func stepMove(c *call, r *world.Repository) {
	last := len(c.Operands) - 1
	if last < 1 || c.Has("-k") {
		r.Unknown()
		return
	}
	if t, ok := files.TransferOf(c, world.Move, c.Operands[:last], c.Operands[last]); ok {
		r.Move(t)
	} else {
		r.Unknown()
	}
}

func stepStash(c *call, r *world.Repository) {
	verb, operands := strings.TrimPrefix(c.Name, "git stash "), c.Operands
	if c.Name == "git stash" {
		if verb = "push"; len(operands) > 0 && c.Dashes != 0 {
			verb, operands = operands[0].String(), operands[1:]
		}
	}
	switch {
	case verb == "clear":
		r.ClearStashes()
	case verb == "drop":
		r.DropStash(gitStashNumber(operands))
	case verb == "pop" || verb == "apply":
		r.Unstash(gitStashNumber(operands), verb == "pop", c.Has("--index"))
	case verb != "push" && verb != "save" || gitPicksLines(c) || c.Has("-S --staged"):
		r.StashUnknown()
	default:
		how := world.Stashing{KeepIndex: c.Has("-k --keep-index")}
		if verb == "push" {
			how.Paths = gitTexts(c, operands)
		}
		if c.Has("-a --all") {
			how.Takes = world.IgnoredToo
		} else if c.Has("-u --include-untracked") {
			how.Takes = world.Untracked
		}
		r.Stash(how)
	}
}

// gitStashNumber reads 2 or stash@{2}. It is -1 for anything else.
func gitStashNumber(operands []value.Field) int {
	if len(operands) == 0 {
		return 0
	}
	number, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(operands[0].String(), "stash@{"), "}"))
	if err != nil {
		return -1
	}
	return number
}
