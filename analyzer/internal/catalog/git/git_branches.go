package git

import (
	"cmp"
	"slices"
	"strings"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// unknownBranch stands for one whose name only run time can tell.
const unknownBranch = ""

// A checkout is what is known of the repository that a call runs in.
type checkout struct {
	world.Branches
	shell cmd.Shell
	// isSeen is set when git has told its Branches and settings.
	isSeen   bool
	settings map[string][]string
	// current are the branches that it may be on by now.
	current []string
}

// The facts that a call leaves for later ones. A branch that it has made, or made or reset, is marked
// by a character that no name can hold.
const (
	settingSubject = "the git setting "
	madeMark       = "~"
	resetMark      = "^"
	// anyUpstream stands for the setting of whichever branch is checked out.
	anyUpstream = "branch..merge"
)

// checkoutOf takes git's own options.
func checkoutOf(c *call, own []cmd.Given) *checkout {
	here := &checkout{shell: c, settings: map[string][]string{}}
	if root := workTreeOf(c); root != "" {
		branches, hasBranches := c.World().BranchesOf(root)
		if settings, hasSettings := c.World().GitSettings(root); hasBranches && hasSettings {
			here.Branches, here.settings, here.isSeen = branches, settings, true
		}
	}
	for _, given := range own {
		if key, text, _ := strings.Cut(given.Value.String(), "="); given.Name == "-c" {
			here.settings[settingKey(key)] = append(here.settings[settingKey(key)], text)
		}
	}
	switched, sure := c.Recall(branchSubject(c))
	for _, word := range switched {
		isMade, isReset := strings.HasPrefix(word.Prefix(), madeMark), strings.HasPrefix(word.Prefix(), resetMark)
		if isMade || isReset {
			word = word.Drop(1)
		}
		name, known := word.Known()
		if !known {
			name = patternOf(word)
		}
		here.current = append(here.current, name)
		// The disk can show that git refuses, and leaves the old branch checked out.
		refuses := isMade && slices.Contains(here.Local, name) || !isMade && !isReset && !here.Available[name]
		sure = sure && (!here.isSeen || !known || !refuses)
	}
	if !sure {
		here.current = append(here.current, here.Current)
	}
	if gitIsRedirected(c, own) {
		here.current = []string{unknownBranch}
	}
	return here
}

func workTreeOf(c *call) string {
	dir, _ := c.WorkingDir()
	return c.World().WorkTreeOf(dir)
}

// patternOf returns the known start of a branch's name and a star, or unknownBranch if nothing of it is known.
func patternOf(name value.Word) string {
	start, _, _ := strings.Cut(strings.TrimPrefix(name.Prefix(), "refs/heads/"), "*")
	if start == "" || start == "refs/" {
		return unknownBranch
	}
	return start + "*"
}

// mayBe reports whether a name or such a pattern takes in a branch.
func mayBe(name, branch string) bool {
	start, isPattern := strings.CutSuffix(name, "*")
	return branch != "" && (name == branch || isPattern && strings.HasPrefix(branch, start))
}

// settingKey spells a key as git lists it: only the part between its dots keeps its case.
func settingKey(key string) string {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first < 0 {
		return key
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

// values returns all that a setting holds, with what the source has given it.
func (h *checkout) values(key string) []string {
	values := slices.Clone(h.settings[key])
	given, _ := h.shell.Recall(settingSubject + key)
	for _, word := range given {
		values = append(values, word.String())
	}
	return values
}

func (h *checkout) setting(key string) string {
	if values := h.values(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// isDefault goes by the usual names where git has not noted the remote's.
func (h *checkout) isDefault(remote, name string) bool {
	if noted := cmp.Or(h.Default[remote], h.Default["origin"]); noted != "" {
		return mayBe(name, noted)
	}
	return mayBe(name, "main") || mayBe(name, "master") || mayBe(name, "trunk")
}

// IsDefaultBranch reports whether a branch is that of the repository that a call runs in.
func IsDefaultBranch(c *call, name string) bool { return checkoutOf(c, nil).isDefault("origin", name) }

// isShared reports whether other people are likely to build on a branch. Without a disk most branches
// cannot be told, and are taken for the author's own; with one, a branch that cannot be told is the exception.
func (h *checkout) isShared(remote, name string) bool {
	const shared = "main master trunk develop development stable staging prod production"
	top, _, _ := strings.Cut(name, "/")
	return h.isDefault(remote, name) || top == "release" || top == "releases" || name == unknownBranch && h.isSeen ||
		slices.ContainsFunc(strings.Fields(shared), func(branch string) bool { return mayBe(name, branch) })
}

func branchSubject(c *call) string {
	dir, _ := c.WorkingDir()
	return branchSubjectOf(cmp.Or(workTreeOf(c), dir))
}

func branchSubjectOf(dir string) string { return "the branch of " + dir }

// NoteUnknownBranch records that a program has checked out a branch, and that only run time can tell which.
func NoteUnknownBranch(c *call) { c.Remember(branchSubject(c), value.AnyName(c.Span)) }

// gitNoteBranch records the branch that a call leaves checked out, and the settings that it gives a later push.
func gitNoteBranch(c *call) {
	last := value.Join(c.Operands[max(0, len(c.Operands)-1):])
	switch words := len(c.Operands); {
	case c.Name == "git checkout" || c.Name == "git switch":
		noteCheckout(c)
	case c.Name == "git config" && words > 1 && !c.Has("--get --get-all --get-regexp --unset --unset-all"):
		c.Remember(settingSubject+settingKey(c.Operands[words-2].String()), last.Word)
	case c.Name == "git branch" && gitIsGiven(c, "-u --set-upstream-to"):
		for given, next := range c.AllOptions {
			if upstream := cmp.Or(next, &given.Value); wordlist.Has("-u --set-upstream-to", given.Name) {
				_, name, _ := upstream.Cut("/")
				c.Remember(settingSubject+anyUpstream, name)
			}
		}
	case c.Name == "git branch" && words == 1 && gitIsGiven(c, "-m -M --move"),
		c.Name == "git stash" && words > 1 && c.Operands[0].Is("branch"):
		c.Remember(branchSubject(c), value.Concat(value.Text(madeMark), c.Operands[min(1, words-1)].Word))
	case c.Name == "git rebase" && words == 2 && !gitIsGiven(c, "--onto -s --strategy -X -x --exec"):
		noteSwitch(c, last)
	case c.Name == "git symbolic-ref" && words > 1, c.Name == "git rebase" && words > 2 && !last.Is("HEAD"),
		c.Name == "git branch" && words > 1 && gitIsGiven(c, "-m -M --move"):
		NoteUnknownBranch(c)
	}
}

func noteCheckout(c *call) {
	made, makesOne := c.Value("-b -B -c -C --create --force-create --orphan")
	start := value.Join(c.FirstOperand())
	_, followed, isRemote := start.Cut("/")
	switch {
	case makesOne && c.Has("-B -C --force-create"):
		c.Remember(branchSubject(c), value.Concat(value.Text(resetMark), made.Word))
	case makesOne:
		c.Remember(branchSubject(c), value.Concat(value.Text(madeMark), made.Word))
	case len(c.Operands) == 0, c.Name == "git checkout" && (len(gitCheckoutPaths(c)) > 0 || c.Has("-p --patch")):
	case isRemote && c.Has("-t --track"):
		c.Remember(branchSubject(c), value.Concat(value.Text(madeMark), followed))
	default:
		noteSwitch(c, start)
	}
	if makesOne && isRemote && !c.Has("--no-track") {
		c.Remember(settingSubject+"branch."+made.String()+".merge", followed)
	}
}

func noteSwitch(c *call, branch value.Field) {
	switch {
	case branch.Is("HEAD"), branch.Is("@"):
	case branch.Is("-"), strings.Contains(branch.String(), "@{"):
		NoteUnknownBranch(c)
	default:
		c.Remember(branchSubject(c), branch.Word)
	}
}

func runGitWorktreeAdd(c *call) {
	if len(c.Operands) == 0 || c.Operands[0].Is(".") || c.Gives("--no-checkout --orphan") {
		runGitInit(c)
	} else {
		runGit(c)
		gitCheckOut(c, c.Operands[0], c.Implied("."), gitRevision(c.LaterOperands()))
		c.MakeDir(c.Operands[0], cmd.IfEmpty)
	}
	if len(c.Operands) > 0 {
		noteWorkTree(c, c.Operands[0])
	}
	branch, makesOne := c.Value("-b -B")
	if len(c.Operands) > 1 && !makesOne {
		branch = c.Operands[1]
	}
	if len(c.Operands) > 0 && !branch.Empty() {
		c.Remember(branchSubjectOf(c.Locate(c.Operands[0]).Path), branch.Word)
	}
}

// printCurrentBranch answers a call that asks for it, and reports whether the disk and the source tell.
func printCurrentBranch(c *call) bool {
	isHead := len(c.Operands) == 1 && c.Operands[0].Is("HEAD")
	asks := c.Name == "git branch" && gitIsGiven(c, "--show-current") || c.Name == "git rev-parse" && c.Has("--abbrev-ref") && isHead ||
		c.Name == "git symbolic-ref" && gitIsGiven(c, "--short") && isHead
	if !asks || workTreeOf(c) == "" {
		return false
	}
	names := []string{c.World().CurrentBranch(workTreeOf(c))}
	if switched, _ := c.Recall(branchSubject(c)); len(switched) > 0 {
		names = checkoutOf(c, nil).current
	}
	var lines value.Value
	for _, name := range names {
		if name == unknownBranch || strings.HasSuffix(name, "*") {
			return false
		}
		lines = lines.Union(value.Of(name + "\n"))
	}
	c.Print(lines)
	return true
}

// gitIsGiven also finds an option that the entry does not list.
func gitIsGiven(c *call, names string) bool {
	return slices.ContainsFunc(c.Args, func(arg value.Field) bool { return wordlist.Has(names, arg.Prefix()) })
}
