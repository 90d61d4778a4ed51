package disk_test

import (
	"os"
	"testing"

	"github.com/bashrisk/bashrisk/internal/host/disk"
)

func TestGitRunsOnceForTheSameQuestion(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir, other, git := t.TempDir(), t.TempDir(), &disk.RememberingGit{Git: disk.NewGit(t.Context())}
	first, err := git.Output(dir, "init")
	if err != nil {
		t.Fatal(err)
	}
	// A second git init would say that it has made the repository anew.
	if again, _ := git.Output(dir, "init"); again != first {
		t.Errorf("got %q, then %q", first, again)
	}
	if elsewhere, _ := git.Output(other, "init"); elsewhere == first {
		t.Errorf("got %q in another folder too", elsewhere)
	}
}
