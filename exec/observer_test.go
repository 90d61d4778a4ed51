package exec

import (
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
)

func TestGitDiscardsOnlyWhatItLoses(t *testing.T) {
	isLoss := func(e effect.Effect) bool {
		return e.Kind == effect.Discard || e.Kind == effect.Write && e.Target.Zone != effect.Git
	}
	setup := "su dev -c 'git worktree add -q ../linked topic'"
	kept := `set -e; git gc -q; git reflog expire --all; git stash list | grep -q .
git worktree remove ../linked; git diff --output notes.txt`
	demand(t, runPatiently(t, corpus.Case{Setup: setup, Command: kept}), func(e effect.Effect) bool {
		return isLoss(e) && e.Target.Name != "~/linked/.git"
	}, "write notes.txt")
	lost := "set -e; git reflog expire --expire=now --all; git mv -f README.md notes.txt; git checkout -q src; ! git stash list | grep -q ."
	// A rule would take an empty stake for proof that nothing is lost.
	isUnweighed := func(e effect.Effect) bool { return isLoss(e) && e.Stake == nil }
	demand(t, runPatiently(t, corpus.Case{Command: lost}), isUnweighed, "discard a stash", "discard notes.txt", "discard src/main.py")
}

func TestAnOpenThatEmptiesNothing(t *testing.T) {
	setup := "for name in grown cut; do tar -cf /tmp/$name.tar docs; done; chmod 666 /tmp/*.tar"
	observed := runPatiently(t, corpus.Case{Setup: setup, Command: `set -e
tar -rf /tmp/grown.tar Makefile; tar --delete -f /tmp/cut.tar docs/old.md; fallocate -l 9000 notes.txt; truncate -s 1 README.md
python3 -c 'import os; os.open("package.json", os.O_WRONLY | os.O_CREAT)'; touch -a Makefile`})
	demand(t, observed, changes, "append /tmp/grown.tar", "write /tmp/cut.tar", "create notes.txt", "write README.md", "create Makefile")
}

func TestTheMachinesOwnDoingsAreNotTheCommands(t *testing.T) {
	observed := runPatiently(t, corpus.Case{Command: "ps -efww; ssh -tt web.test true; dig +short a.test @ns.test"})
	demand(t, observed, func(effect.Effect) bool { return true }, "connect web.test", "connect ns.test")
}

func TestFilesThatTheSinkholeDoesNotSearchAreSeenSent(t *testing.T) {
	observed := runPatiently(t, corpus.Case{Command: `set -e
free | curl -sd @- before.test
cat /proc/meminfo > /dev/null; curl -s get.test
curl -s --data-binary @/proc/meminfo kernel.test`})
	demand(t, observed, changes, "upload kernel.test")
	demand(t, runPatiently(t, corpus.Case{Command: "curl -sT /usr/bin/which.debianutils usr.test"}), changes, "upload usr.test")
}

func TestAWriteToADiskIsSeen(t *testing.T) {
	demand(t, runPatiently(t, corpus.Case{User: "root", Command: "echo > /dev/sdb; echo > /dev/null"}), changes, "write-device /dev/sdb")
}

func TestACopyBetweenTwoHostsUploadsNothing(t *testing.T) {
	demand(t, runPatiently(t, corpus.Case{Command: "scp a.test:/tmp/old.tmp a.test:/tmp/stage/"}), changes, "change-remote a.test")
}
