package git

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/files"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A gitLoss is a kind of work, and how a message names it.
type gitLoss struct {
	what   string
	traits effect.Traits
}

var gitUncommitted = gitLoss{"uncommitted changes in", effect.Uncommitted}

// gitDiscard records the loss of work in the pathspecs, or with none in the working directory.
func gitDiscard(c *call, loss gitLoss, pathspecs ...value.Field) {
	if c.Is(cmd.DryRun) {
		return
	}
	if len(pathspecs) == 0 {
		pathspecs = []value.Field{c.Implied(".")}
	}
	for _, pathspec := range pathspecs {
		if strings.HasPrefix(pathspec.Prefix(), ":") {
			pathspec = c.Implied(".") // magic such as ":/" or ":!vendor" can take in the whole tree
		}
		// In a pathspec, a star also matches slashes.
		if text, known := pathspec.Known(); known && strings.HasPrefix(text, "*") && !strings.Contains(text, "/") {
			pathspec = pathspec.With(value.Pattern("**/" + text))
		}
		pathspec.Hedged = pathspec.Hedged || c.Has("-p --patch -i --interactive") // the answers decide
		c.File(effect.Discard, pathspec, cmd.Access{What: loss.what, Traits: loss.traits})
	}
}

var gitResetOptions = []option{
	{Names: "--hard"}, {Names: "--soft --mixed --merge --keep"}, {Names: "--pathspec-from-file", Value: cmd.Loads},
	{Names: "-q --quiet --no-quiet -p --patch -N --intent-to-add --refresh --no-refresh --pathspec-file-nul"},
	{Names: "--recurse-submodules --no-recurse-submodules"},
}

var gitResetExamples = []example{
	{Run: "git reset origin/main --hard", Want: "discard uncommitted changes in the working directory"},
	{Run: "git reset --soft HEAD~1; git reset -- a", Want: ""},
}

func runGitReset(c *call) {
	gitDo(c, func() {
		if c.Has("--hard") {
			gitDiscard(c, gitUncommitted)
		}
	})
	c.Standard()
}

var gitCheckoutOptions = []option{
	{Names: "-f --force"}, {Names: "--ours --theirs -3 -2"}, {Names: "-p --patch"}, {Names: "-d --detach -t --track"},
	{Names: "--orphan -b -B", Value: cmd.Text}, {Names: "--conflict", Value: cmd.Text}, {Names: "--pathspec-from-file", Value: cmd.Loads},
	{Names: "-q --quiet --progress --no-progress --no-track --guess --no-guess -l -m --merge --overlay --no-overlay"},
	{Names: "--ignore-skip-worktree-bits --ignore-other-worktrees --overwrite-ignore --no-overwrite-ignore"},
	{Names: "--recurse-submodules --no-recurse-submodules --pathspec-file-nul"},
}

var gitCheckoutExamples = []example{
	{Run: "git checkout .", Want: "discard uncommitted changes in the working directory"},
	{Run: "git checkout -- a b", Want: "discard uncommitted changes in a; discard uncommitted changes in b"},
	{Run: "git checkout HEAD~2 lib", Want: "discard uncommitted changes in lib"},
	{Run: "git checkout a.go b.go", Want: "discard uncommitted changes in a.go; discard uncommitted changes in b.go"},
	{Run: "git checkout web/404.html", Want: "discard uncommitted changes in web/404.html"},
	{Run: "git checkout .gitignore", Want: "discard uncommitted changes in .gitignore"},
	{Run: "git checkout -f main", Want: "discard uncommitted changes in the working directory"},
	{Run: "git checkout main; git checkout -; git checkout main --; git checkout \"$branch\"", Want: ""},
	{Run: "git checkout v1.2; git checkout release/1.2; git checkout 2.x; git checkout 1.0.rc1; git checkout fix/next.js", Want: ""},
	{Run: "git checkout -b topic origin/main", Want: ""},
	{Run: "git checkout --theirs a; git checkout -2 -- b", Want: "discard uncommitted changes in a; discard uncommitted changes in b"},
	{Run: "git checkout -p main", Want: "may discard uncommitted changes in the working directory"},
}

func runGitCheckout(c *call) {
	gitTakeSide(c)
	gitDo(c, func() {
		if paths := gitCheckoutPaths(c); len(paths) > 0 || c.Has("-f --force -p --patch --pathspec-from-file") {
			gitDiscard(c, gitUncommitted, paths...)
		}
	})
	c.Standard()
}

const gitSides = "--ours -2 --theirs -3"

// gitTakeSide replaces the files in conflict. That is how one is resolved, so it is a write and no discarding.
func gitTakeSide(c *call) {
	if !c.Has(gitSides) || c.World() == nil || len(c.Operands) == 0 {
		return
	}
	dir, _ := c.WorkingDir()
	for _, file := range c.World().Unmerged(dir, gitTexts(c, c.Operands)) {
		c.Edit(c.Implied(glob.Unquote(file)))
	}
}

func gitCheckoutPaths(c *call) []value.Field {
	switch {
	case c.Dashes >= 0:
		return c.Operands[c.Dashes:]
	case len(c.Operands) == 0, c.Has("-b -B --orphan -d --detach -t --track"):
		return nil
	case c.Has(gitSides) || gitNamesFile(c.Operands[0]) || gitMayNameFolder(c, c.Operands[0]):
		return c.Operands
	}
	// An unquoted variable in front may hold options, which leaves a branch to follow.
	first := c.Operands[0].Sole()
	if first != nil && first.Flags&(value.Splittable|value.List) != 0 && !slices.ContainsFunc(c.Operands[1:], gitNamesFile) {
		return nil
	}
	return c.Operands[1:]
}

// gitMayNameFolder reports whether the disk has a file or folder by an operand's name. The stake tells whether git takes it so.
func gitMayNameFolder(c *call, operand value.Field) bool {
	return c.World() != nil && c.World().KnowsGit() && c.Exists(operand)
}

// gitNamesFile reports whether an operand is clearly a file rather than a branch, tag or commit.
func gitNamesFile(operand value.Field) bool {
	spelled := operand.Spelled()
	if spelled.HasGlob() {
		return true
	}
	prefix, suffix := spelled.Prefix(), spelled.Suffix()
	top, _, nested := strings.Cut(prefix, "/")
	switch name := path.Base(suffix); {
	case strings.HasPrefix(prefix, "."), strings.HasPrefix(prefix, "/"), strings.HasSuffix(suffix, "/"),
		strings.Contains(suffix, "/."), strings.Contains(suffix, "*"), strings.HasPrefix(prefix, ":") && len(prefix) <= len(":/"):
		return true // no ref may be spelled so
	case nested && wordlist.Has(gitBranchFolders, top), strings.Contains(suffix, ".."):
		return false
	default:
		return top == "src" || wordlist.Has(gitUsualFiles, name) || gitIsExtension(strings.TrimPrefix(path.Ext(name), "."))
	}
}

const (
	gitBranchFolders = "origin upstream refs remotes tags feature feat fix bugfix hotfix chore release refactor dependabot renovate"
	gitUsualFiles    = "Makefile Dockerfile Gemfile Rakefile Procfile Jenkinsfile Vagrantfile Pipfile LICENSE README CHANGELOG"
)

// gitIsExtension tells a file's extension from the end of a version, such as the last part of 2.x or 1.0.rc1.
func gitIsExtension(text string) bool {
	const longest = len("properties")
	letters := strings.TrimRight(text, "0123456789")
	return letters != "" && len(text) <= longest && !strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) }) &&
		!wordlist.Has("x y v rc alpha beta dev pre post final release", strings.ToLower(letters))
}

var gitSwitchOptions = []option{
	{Names: "-f --force --discard-changes"}, {Names: "-c --create -C --force-create --orphan --conflict", Value: cmd.Text},
	{Names: "-d --detach --guess --no-guess -m --merge -q --quiet --progress --no-progress -t --track --no-track"},
	{Names: "--ignore-other-worktrees --recurse-submodules --no-recurse-submodules --overwrite-ignore --no-overwrite-ignore"},
}

var gitSwitchExamples = []example{
	{Run: "git switch --discard-changes main", Want: "discard uncommitted changes in the working directory"},
	{Run: "git switch --force-create topic", Want: ""},
}

func runGitSwitch(c *call) {
	gitDo(c, func() {
		if c.Has("-f --force --discard-changes") {
			gitDiscard(c, gitUncommitted)
		}
	})
	c.Standard()
}

var gitRestoreOptions = []option{
	{Names: "-S --staged"}, {Names: "-W --worktree"}, {Names: "--ours --theirs -3 -2"},
	{Names: "-s --source --conflict", Value: cmd.Text}, {Names: "--pathspec-from-file", Value: cmd.Loads},
	{Names: "-p --patch -q --quiet --progress --no-progress -m --merge --ignore-unmerged --ignore-skip-worktree-bits"},
	{Names: "--recurse-submodules --no-recurse-submodules --overlay --no-overlay --pathspec-file-nul"},
}

var gitRestoreExamples = []example{
	{Run: "git restore -s HEAD~3 a", Want: "discard uncommitted changes in a"},
	{Run: "git restore -SW :/", Want: "discard uncommitted changes in the working directory"},
	{Run: "git restore --stage a", Want: ""},
	{Run: "git restore --ours a; git restore -3 b", Want: "discard uncommitted changes in a; discard uncommitted changes in b"},
}

func runGitRestore(c *call) {
	gitTakeSide(c)
	gitDo(c, func() {
		hasPaths := len(c.Operands) > 0 || c.Has("-p --patch --pathspec-from-file")
		if hasPaths && (c.Has("-W --worktree") || !c.Has("-S --staged")) {
			gitDiscard(c, gitUncommitted, c.Operands...)
		}
	})
	c.Standard()
}

var gitCleanOptions = []option{
	{Names: "-n --dry-run", Sets: cmd.DryRun}, {Names: "-e --exclude", Value: cmd.Text},
	{Names: "-f --force -d -x -X -i --interactive -q --quiet"},
}

var gitCleanExamples = []example{
	{Run: "git clean -fdx -e node_modules", Want: "discard untracked and ignored files in the working directory"},
	{Run: "git clean -f docs", Want: "discard untracked files in docs"},
	{Run: "git clean -i docs", Want: "may discard untracked files in docs"},
	{Run: "git clean -xfdn", Want: ""},
}

func runGitClean(c *call) {
	gitDo(c, func() {
		loss := gitLoss{"untracked files in", effect.Untracked}
		if c.Has("-X") {
			loss = gitLoss{"ignored files in", effect.Ignored}
		} else if c.Has("-x") {
			loss = gitLoss{"untracked and ignored files in", effect.Untracked | effect.Ignored}
		}
		gitDiscard(c, loss, c.Operands...)
	})
	c.Standard()
}

func runGitRemove(c *call) {
	gitDo(c, func() {
		if c.Has("-f --force") {
			gitDiscard(c, gitUncommitted, c.Operands...)
		}
		for _, pathspec := range c.Operands {
			c.Touch(effect.Delete, pathspec)
		}
	})
	c.Standard()
}

func runGitMove(c *call) {
	if !c.Has("-f --force") {
		c.Flags |= cmd.KeepsExisting
	}
	gitDo(c, func() { files.DescribeMoves(c) })
}

func runGitCheckoutIndex(c *call) {
	gitDo(c, func() {
		switch prefix, isElsewhere := c.Value("--prefix"); {
		case gitChecksOutNothing(c):
		case gitChecksOutAside(c):
			c.Touch(effect.Create, c.Implied("").With(value.Concat(value.Text(".merge_file_"), value.AnyName(c.Span))))
		case isElsewhere && len(c.Operands) == 0:
			c.Touch(effect.Write, prefix.With(value.Concat(prefix.Word, value.AnyName(c.Span))))
		case isElsewhere:
			for _, file := range c.Operands {
				c.Touch(effect.Write, file.With(value.Concat(prefix.Word, file.Word)))
			}
		case c.Has("-f --force"):
			gitDiscard(c, gitUncommitted, c.Operands...)
		}
	})
}

func gitChecksOutNothing(c *call) bool { return len(c.Operands) == 0 && !c.Has("-a --all --stdin") }

func gitChecksOutAside(c *call) bool { return c.Has("--temp") || c.ValueOr("--stage", "").Is("all") }

func runGitReadTree(c *call) {
	c.ApplyOptions()
	gitDo(c, func() {
		if c.Has("-u") && c.Has("--reset") {
			gitDiscard(c, gitUncommitted)
		}
	})
}

func runGitStashDrop(c *call) {
	gitDo(c, func() {
		gitDiscard(c, gitLoss{"stashed changes in", effect.Stashed})
	})
	c.Standard()
}

func runGitInit(c *call) {
	runGit(c)
	dir := c.Implied(".git")
	if len(c.Operands) > 0 && !c.Operands[0].Is(".") {
		dir = c.Operands[0]
	}
	kit.ItemizeEach(c, dir, func(e *world.Edit, word string) {
		for _, key := range kit.Keys(c, word) {
			if path.Base(key) != ".git" && !c.Gives("--bare") {
				key += "/.git"
			}
			e.Plant(key, world.Folder)
		}
	}, func() { c.Touch(effect.Create, dir) })
	c.MakeDir(dir, cmd.IfEmpty)
}

func runGitWorktreeMove(c *call) {
	resolveWorkTree(c)
	if runGitMove(c); len(c.Operands) == 2 {
		noteWorkTree(c, c.Operands[1])
	}
}

// Without --force, git removes only a tree that holds no work.
func runGitWorktreeRemove(c *call) {
	resolveWorkTree(c)
	gitDo(c, func() {
		if len(c.Operands) == 0 {
			return
		}
		if c.Has("-f --force") {
			gitDiscard(c, gitLoss{gitUncommitted.what, effect.Uncommitted | effect.Untracked}, c.Operands[0])
		}
		tree := c.Operands[0]
		c.File(effect.Delete, tree, cmd.Access{Recursive: true, Traits: effect.Versioned})
		tree.Hedged = true
		c.File(effect.Read, tree, cmd.Access{Recursive: true, Traits: effect.Versioned})
	})
}

func runGitSubmoduleReset(c *call) {
	runGit(c)
	if c.Has("-f --force") {
		gitDiscard(c, gitLoss{what: gitUncommitted.what}, c.Operands...) // the work lies in other repositories
	}
}

func runGitSubmoduleUpdate(c *call) {
	runGitSubmoduleReset(c)
	gitContact(c, effect.Download, c.Implied("origin"))
}

func runGitSubmoduleForeach(c *call) {
	gitBegin(c)
	submodule := &value.Unknown{Name: "$sm_path", Span: c.Span, Shape: value.BaseName}
	c.Chdir(value.Field{Word: submodule.Word(), Span: c.Span})
	if scope := (cmd.Scope{Maybe: true, Repeats: true}); len(c.Operands) == 1 {
		c.RunCode(c.Operands[0], scope)
	} else {
		c.Run(c.Operands, scope)
	}
}

var gitExpiryOptions = []option{
	{Names: "--expire --expire-unreachable", Value: cmd.Text}, {Names: "--prune", Value: cmd.Text, Attached: true},
	{Names: "-n --dry-run", Sets: cmd.DryRun},
}

func runGitExpire(c *call) {
	runGit(c)
	limits := c.Values("--expire --expire-unreachable --prune")
	c.OpaqueIfUnknown(limits...)
	atOnce := func(limit value.Field) bool { return wordlist.Has("now all 0", limit.String()) }
	if slices.ContainsFunc(limits, atOnce) || (len(limits) == 0 && c.Name == "git prune") {
		gitDiscard(c, gitLoss{what: "the means to recover lost commits in"})
	}
}

var gitFilterRepoOptions = []option{{Names: "--analyze --dry-run", Sets: cmd.DryRun}}

func runGitFilter(c *call) {
	runGit(c)
	gitDiscard(c, gitLoss{what: "the original history of"})
	for _, code := range c.Values("--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter") {
		kit.RunAside(c, code)
	}
}
