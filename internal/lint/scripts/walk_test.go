package scripts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/lint/scripts"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func listed(t *testing.T, root, dir string) []string {
	t.Helper()
	var names []string
	for path, err := range scripts.Files(filepath.Join(root, dir)) {
		if err != nil {
			t.Fatal(err)
		}
		if name := filepath.ToSlash(path[len(root)+1:]); filepath.Base(name) != ".gitignore" {
			names = append(names, name)
		}
	}
	return names
}

func TestFilesLeavesOutWhatGitIgnores(t *testing.T) {
	newHome(t)
	root := t.TempDir()
	write(t, root+"/.git/info/exclude", "private\n")
	write(t, root+"/.gitignore", "\uFEFF# comment\r\n*.gen\r\n!keep.gen\r\n\r\n/top\r\nout/\r\n"+
		"docs/**/draft\r\n{a,b}\r\ncache/**\r\n!cache/kept\r\nspaced  \r\n")
	write(t, root+"/sub/.gitignore", "!again.gen\nlocal")
	kept := strings.Fields("a cache/kept keep.gen local sub/again.gen sub/out sub/top")
	ignored := strings.Fields("x.gen top out/a docs/x/y/draft {a,b} cache/x spaced private sub/local sub/x.gen sub/private")
	for _, name := range slices.Concat(kept, ignored) {
		write(t, filepath.Join(root, name), "")
	}
	if err := os.Symlink(root, root+"/loop"); err != nil {
		t.Fatal(err)
	}
	if got := listed(t, root, "."); !slices.Equal(got, kept) {
		t.Errorf("got %q, want %q", got, kept)
	}
	if got := listed(t, root, "sub"); !slices.Equal(got, kept[4:]) {
		t.Errorf("within sub: got %q, want %q", got, kept[4:])
	}
}

// newHome keeps the settings of whoever runs the tests out of them.
func newHome(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", home+"/.gitconfig")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return home
}

func TestFilesLeavesOutWhatTheUserIgnores(t *testing.T) {
	home, root := newHome(t), t.TempDir()
	write(t, root+"/.git/info/exclude", "!wanted.mine\n")
	for name := range strings.FieldsSeq("a.mine sub/b.mine sub/scratch/c top wanted.mine") {
		write(t, filepath.Join(root, name), "")
	}
	expect := func(dir, want string) {
		t.Helper()
		if got := strings.Join(listed(t, root, dir), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	write(t, home+"/.config/git/ignore", "*.mine\n")
	expect(".", "sub/scratch/c top wanted.mine")

	t.Setenv("XDG_CONFIG_HOME", home+"/xdg")
	write(t, home+"/xdg/git/ignore", "/top\n")
	expect(".", "a.mine sub/b.mine sub/scratch/c wanted.mine")

	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("core.excludesFile is not tested: git is missing")
	}
	write(t, home+"/.gitconfig", "[include]\npath = more\n")
	write(t, home+"/more", "[core]\nexcludesfile = ~/my ignores\n")
	write(t, home+"/dotfiles/ignore", "scratch/\r\n")
	if err := os.Symlink("dotfiles/ignore", home+"/my ignores"); err != nil {
		t.Fatal(err)
	}
	expect(".", "a.mine sub/b.mine top wanted.mine")
	expect("sub/scratch", "sub/scratch/c")
}

func TestFilesLeavesOutInstalledTreesUnlessTheyAreNamed(t *testing.T) {
	newHome(t)
	root := t.TempDir()
	kept := strings.Fields("docs/modules.txt env/a.sh own/vendor/a.sh")
	environment := strings.Fields("py/bin/a py/lib/site-packages/a.sh py/pyvenv.cfg")
	others := strings.Fields("web/node_modules/a/a.sh c/conda-meta/history c/a.sh vendor/modules.txt vendor/a/a.sh target/CACHEDIR.TAG")
	for _, name := range slices.Concat(kept, environment, others) {
		write(t, filepath.Join(root, name), "")
	}
	for dir, want := range map[string][]string{
		".": kept, "py": environment, "web/node_modules": others[:1], "web/node_modules/a": others[:1],
	} {
		if got := listed(t, root, dir); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}
}
