package scripts_test

import (
	"os"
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
