package analyzer_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host/disk"
)

func TestCommitsThatNoRemoteHasAreALoss(t *testing.T) {
	const submodule = "-c protocol.file.allow=always submodule add ./ libs/s; commit -m three"
	const ownCommit = "; -C libs/s commit --allow-empty -m four"
	for _, c := range []struct {
		steps, command string
		loses          bool
	}{
		{"init o", "rm -rf o", false},
		{"clone . o", "rm -rf o", false},
		{"init o; -C o commit --allow-empty -m a; -C o checkout --orphan b", "rm -rf o", true},
		{submodule, "rm -rf .git/modules", false},
		{submodule + "; rm libs/s", "rm -rf .git/modules/libs/s", false},
		{submodule + ownCommit, "rm -rf .git/modules", true},
		{submodule + ownCommit + "; rm -f libs/s", "rm -rf .git/modules/libs/s", true},
	} {
		root := someRepository(t)
		for step := range strings.SplitSeq(c.steps, ";") {
			args := append([]string{"-C", root, "-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, strings.Fields(step)...)
			if output, err := exec.CommandContext(t.Context(), "git", args...).CombinedOutput(); err != nil {
				t.Fatalf("git %s: %s", step, output)
			}
		}
		context := analyzer.Context{Home: "/home/dev", Workspace: root, Disk: disk.NewFS(t.Context()), Git: disk.NewGit(t.Context())}
		losses, err := checker.Check(c.command, context).Effects[0].Stake.Losses(nil)
		loses := slices.ContainsFunc(losses, func(loss effect.Loss) bool { return loss.Work == effect.History })
		if loses != c.loses || err != nil {
			t.Errorf("after %s, %s loses %v (%v)", c.steps, c.command, losses, err)
		}
	}
}
