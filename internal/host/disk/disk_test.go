package disk_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/host/disk"
)

func TestNothingIsListedOrStartedOnceTimeIsUp(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := disk.NewFS(ctx).ReadDir(dir[1:]); err != nil {
		t.Fatal(err)
	}
	cancel()
	if _, err := disk.NewFS(ctx).ReadDir(dir[1:]); !errors.Is(err, context.Canceled) {
		t.Errorf("listing: %v", err)
	}
	if _, err := disk.NewGit(ctx).Output(dir, "version"); !errors.Is(err, context.Canceled) {
		t.Errorf("git: %v", err)
	}
}

func TestGitIsNotSentElsewhereByTheEnvironment(t *testing.T) {
	dir, git := t.TempDir(), disk.NewGit(t.Context())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_DIR", filepath.Join(t.TempDir(), "other"))
	if _, err := git.Output(dir, "init"); err != nil {
		t.Fatal(err)
	}
	if got, err := git.Output(dir, "rev-parse", "--git-dir"); err != nil || strings.TrimSpace(got) != ".git" {
		t.Errorf("got %q, %v", got, err)
	}
}
