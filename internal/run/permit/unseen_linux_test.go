package permit_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// bePlainUser gives the world to nobody, if the test runs as root, whom no mode keeps out.
func (w *world) bePlainUser() {
	w.Helper()
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	w.must(filepath.WalkDir(filepath.Dir(w.home), func(file string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Lchown(file, nobody, nobody))
	}))
	w.must(syscall.Setresuid(nobody, nobody, 0))
	w.Cleanup(func() { w.must(syscall.Setresuid(0, 0, 0)) })
}

func (w *world) chmod(name string, mode fs.FileMode) {
	w.Helper()
	w.must(os.Chmod(filepath.Join(w.home, name), mode))
	w.Cleanup(func() { w.must(os.Chmod(filepath.Join(w.home, name), 0o755)) })
}

func (w *world) expectShortSearch() {
	w.Helper()
	w.flags.Readable = []string{w.home + "/Documents"}
	if got := strings.Join(w.permit("frobnicate").Warnings(), ""); !strings.Contains(got, "could not search all of ~/Documents") {
		w.Errorf("got %q", got)
	}
}

func TestAFolderPastTheLongestPathIsNotTakenForSearched(t *testing.T) {
	w := newWorld(t)
	root, err := os.OpenRoot(w.home + "/Documents")
	w.must(err)
	defer root.Close()
	w.must(root.MkdirAll(strings.Repeat(strings.Repeat("x", 200)+"/", 25), 0o755))
	w.expectShortSearch()
}

func TestAFolderBehindAClosedOneIsNotTakenForSearched(t *testing.T) {
	w := newWorld(t)
	w.write("", "Documents/closed/inner/credentials.json")
	w.bePlainUser()
	w.chmod("Documents/closed", 0o400)
	w.expectShortSearch()
}

func TestClosingAFolderDoesNotLiftTheProtectionInIt(t *testing.T) {
	w := newWorld(t)
	w.write("[paths]\nprotected = ['db/a.sql', 'keys/**/*.pub']\n", "policy.toml")
	w.write("", "project/keys/old/a.pub", "project/keys/notes")
	w.bePlainUser()
	w.expect("frobnicate", "read ~/project/db/a.sql ~/project/keys/old/a.pub\nwrite ~/project/db/b.sql ~/project/keys/old/b")
	w.chmod("project/db", 0)
	w.chmod("project/keys/old", 0o100)
	w.expect("frobnicate", "read ~/project/db ~/project/keys/old\nwrite ~/project/keys/notes")
}
