package git

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// gitWork is what a subcommand does to files in the course of version control.
type gitWork uint8

const (
	gitRecords   gitWork = 1 << iota // changes the repository
	gitMayRecord                     // changes it if there is anything to do
	gitReadsTree                     // reads working files
	gitSwapsTree                     // replaces working files that it has a copy of
)

// gitWorks says what the subcommands do. The first entry that fits counts.
var gitWorks = []struct {
	commands string
	// with lists options and verbs of which one must be given; empty for any call.
	with string
	work gitWork
}{
	{"commit", "--dry-run", gitMayRecord | gitReadsTree}, // it stores the files that it would commit
	{"add stage apply", "--dry-run --check --stat --numstat --summary", gitReadsTree},
	{"add stage rm", "-n --dry-run", gitReadsTree},
	{"hash-object", "-w", gitMayRecord | gitReadsTree},
	{"pull", "--dry-run", gitMayRecord},
	{"update-index", "--unresolve -g --again --refresh --really-refresh", gitMayRecord | gitReadsTree},
	{"gc", "--auto", gitMayRecord},
	{"diff diff-files diff-index blame annotate grep hash-object", "", gitReadsTree},
	{"stash", "list show", 0},
	{"stash", "drop clear", gitRecords},
	{"branch", "-d -D --delete -m -M --move -c -C --copy -u --set-upstream-to --unset-upstream -f --force", gitRecords},
	{"tag", "-d --delete -a -s -m -f", gitRecords},
	{"branch tag", "-l --list -a --all -r --remotes --contains --no-contains --merged --no-merged --points-at -n --show-current", 0},
	{"tag", "-v --verify", 0},
	{"remote bundle", "update prune unbundle", gitMayRecord},
	{"notes", "add append copy edit remove merge", gitRecords},
	{"reflog", "expire delete", gitMayRecord},
	{"worktree submodule sparse-checkout bisect remote", "list status summary foreach log view show get-url -v", 0},
	{"reset", "--hard --merge --keep", gitRecords | gitSwapsTree},
	{"apply", "--cached --index -3 --3way", gitRecords},
	{"rm", "--cached", gitRecords | gitReadsTree},
	{"add stage commit reset rm mv update-index", "", gitRecords | gitReadsTree},
	{"checkout switch restore merge pull rebase cherry-pick revert am stash", "", gitRecords | gitSwapsTree},
	{"read-tree checkout-index sparse-checkout bisect submodule subtree filter-branch filter-repo", "", gitMayRecord | gitSwapsTree},
	{"update-ref commit-tree pack-refs repack gc worktree", "", gitRecords},
	{"fetch push prune prune-packed maintenance write-tree merge-tree mktree mktag update-server-info", "", gitMayRecord},
}

func gitWorkOf(c *call) gitWork {
	words := strings.Fields(c.Name)[1:]
	if len(words) == 0 || !strings.HasPrefix(c.Name, "git ") {
		return 0
	}
	given := func(names string) bool {
		for option := range c.AllOptions {
			if wordlist.Has(names, option.Name) {
				return true
			}
		}
		isOne := func(word string) bool { return wordlist.Has(names, word) }
		return slices.ContainsFunc(words[1:], isOne) || (len(c.Operands) > 0 && c.Dashes != 0 && isOne(c.Operands[0].Prefix()))
	}
	if wordlist.Has("checkout switch", words[0]) && len(c.Operands) == 0 &&
		given("-b -c --create") && !given("-f --force --discard-changes") {
		return gitRecords // a new branch at the current commit
	}
	for _, entry := range gitWorks {
		if wordlist.Has(entry.commands, words[0]) && (entry.with == "" || given(entry.with)) {
			return entry.work
		}
	}
	if wordlist.Has("branch tag", words[0]) && len(c.Operands) > 0 {
		return gitRecords
	}
	return 0
}

// gitKeepsBooks records the work on files that loses nothing. It takes the working directory for the top of the repository.
func gitKeepsBooks(c *call) {
	work := gitWorkOf(c)
	if c.Is(cmd.DryRun) && !c.Has("--cached") {
		work &= gitReadsTree
	}
	if work == 0 || c.Has("--no-index") {
		return
	}
	if !c.Is(cmd.DryRun) || work&gitRecords != 0 {
		gitFollowSecrets(c)
	}
	repository := c.Implied(".git")
	files := c.Implied("").With(value.AnyName(c.Span))
	repository.Hedged, files.Hedged = work&gitMayRecord != 0, true
	if work&(gitRecords|gitMayRecord) != 0 {
		c.File(effect.Write, repository, cmd.Access{Recursive: true, Traits: effect.Edits | effect.Versioned})
	}
	if work&gitReadsTree != 0 {
		c.File(effect.Read, files, cmd.Access{Traits: effect.Versioned})
	}
	if work&gitSwapsTree != 0 {
		c.File(effect.Write, files, cmd.Access{Traits: effect.Edits | effect.Versioned})
		c.File(effect.Delete, files, cmd.Access{Traits: effect.Versioned})
	}
}

// gitStaged stands for the content that is on its way into history.
const gitStaged = ".git/index"

// gitFollowSecrets remembers a secret that is added by name, until it is taken out again.
func gitFollowSecrets(c *call) {
	index := c.Implied(gitStaged)
	switch c.Name {
	case "git reset", "git restore", "git rm":
		if c.Content(index, false).Payload().Origin.Has(effect.FromSecret) && mayUnstageSecret(c) {
			c.Store(index, value.Of(""), false)
		}
	case "git add":
		for _, file := range c.Operands {
			// Many projects keep settings such as .env.development in their history.
			name := file.Base().String()
			isShared := strings.HasPrefix(name, ".env.") && !strings.HasSuffix(name, ".local")
			if content := c.Content(file, false); !isShared && content.Payload().Origin.Has(effect.FromSecret) {
				c.Store(index, content, false)
				c.Remember(stagedSecret, value.Text(c.Locate(file).Path))
			}
		}
	}
}

// stagedSecret is the subject under which the path of that secret is remembered.
const stagedSecret = "the secret that git has staged"

// mayUnstageSecret is false if a call names only other files.
func mayUnstageSecret(c *call) bool {
	staged, _ := c.Recall(stagedSecret)
	file, isKnown := staged.Known()
	return !isKnown || len(c.Operands) == 0 || slices.ContainsFunc(c.Operands, func(operand value.Field) bool {
		target := c.Locate(operand)
		mayBeRevision := c.Name == "git reset" && c.Dashes < 0 && !gitNamesFile(operand)
		return mayBeRevision || target.Many || target.Path == "" || strings.ContainsAny(operand.String(), "*:") ||
			effect.Within(file, target.Path)
	})
}
