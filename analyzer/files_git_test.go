package analyzer_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/host/disk"
)

// someRepository has a and d/b on main, and c besides on topic. a is edited, and new is not tracked.
func someRepository(t *testing.T) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", t.TempDir())
	for _, step := range []string{
		"init -b main", "> a", "> d/b", "add .", "commit -m one", "checkout -b topic", "> c", "add .", "commit -m two", "checkout main",
		"> new", "> a",
	} {
		if name, writes := strings.CutPrefix(step, "> "); writes {
			file := filepath.Join(root, name)
			old, _ := os.ReadFile(file)
			if err = os.MkdirAll(filepath.Dir(file), 0o755); err == nil {
				err = os.WriteFile(file, append(old, name...), 0o644)
			}
		} else {
			args := append([]string{"-C", root, "-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, strings.Fields(step)...)
			err = exec.CommandContext(t.Context(), "git", args...).Run()
		}
		if err != nil {
			t.Fatal(step, err)
		}
	}
	return root
}

func TestFilesOfGit(t *testing.T) {
	root := someRepository(t)
	context := analyzer.Context{Workspace: root, Disk: disk.NewFS(t.Context()), Git: disk.NewGit(t.Context()), ListsFiles: true}
	for command, want := range map[string]string{
		"git reset --hard":                     ".git !a",
		"git clean -fd":                        "!new",
		"git checkout topic":                   ".git c",
		"git merge topic":                      ".git c",
		"git stash -u":                         ".git a -new",
		"cd d && git commit -am x":             ".git",
		"git rm -r d":                          ".git -d -d/b",
		"git mv a d":                           ".git <a d/a",
		"rm $(git diff --name-only)":           "-a",
		"git ls-files -oz | xargs -0 rm":       "-new",
		"git worktree add w topic":             ".git w w/.git w/a w/c w/d w/d/b",
		"git diff | git apply -R":              "!a",
		"git switch topic && git switch -":     ".git c -c",
		"git init n":                           "n n/.git",
		"git reflog expire --expire=now --all": ".git !.git",
	} {
		got := strings.Fields(strings.ReplaceAll(listed(checker.Check(command, context), false), root+"/", ""))
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(strings.FieldsSeq(want))) {
			t.Errorf("%s\n got: %s\nwant: %s", command, got, want)
		}
	}
}
