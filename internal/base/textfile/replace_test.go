//go:build unix

package textfile_test

import (
	"errors"
	"os"
	"testing"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

func TestAFileKeepsItsModeAndItsLink(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.WriteFile("file", []byte("old"), 0o700), os.Symlink("file", "link"), textfile.Replace("link", []byte("new"), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	if content, err := os.ReadFile("file"); err != nil || string(content) != "new" {
		t.Errorf("got %q, %v", content, err)
	}
	if info, err := os.Stat("file"); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("got %v, %v", info, err)
	}
	if entries, err := os.ReadDir("."); err != nil || len(entries) != 2 || entries[1].Type() != os.ModeSymlink {
		t.Errorf("the folder holds %v, %v", entries, err)
	}
}

func TestAPrivateFileGetsAPrivateFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := textfile.Replace("folder/file", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]os.FileMode{"folder": 0o700, "folder/file": 0o600} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: got %v, %v", path, info, err)
		}
	}
}
