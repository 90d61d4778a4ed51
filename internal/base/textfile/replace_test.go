//go:build unix

package textfile_test

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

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

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if content, err := os.ReadFile(path); err != nil || string(content) != want {
		t.Errorf("%s holds %.20q, %v", path, content, err)
	}
}

func TestAFileKeepsItsOwnerAndSpecialBits(t *testing.T) {
	mode := 0o750 | os.ModeSetuid | os.ModeSetgid
	user, group := os.Getuid(), os.Getgid()
	if user == 0 {
		user, group, mode = 1234, 5678, mode|os.ModeSticky // on BSD, only root may set it
	}
	for _, hardLinked := range []bool{false, true} {
		t.Chdir(t.TempDir())
		check(t, os.WriteFile("file", []byte("old"), 0o600), os.Chown("file", user, group), os.Chmod("file", mode))
		if hardLinked {
			check(t, os.Link("file", "other"))
		}
		check(t, textfile.Replace("file", []byte("new"), 0o644))
		info, err := os.Stat("file")
		check(t, err)
		if stat, _ := info.Sys().(*syscall.Stat_t); info.Mode() != mode || int(stat.Uid) != user || int(stat.Gid) != group {
			t.Errorf("hard link %v: got %v, %d:%d", hardLinked, info.Mode(), stat.Uid, stat.Gid)
		}
	}
}

func TestAFileOfAnotherUserStaysTheirs(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("not tested: only root can act as two users")
	}
	t.Chdir(t.TempDir())
	check(t, os.Chmod(".", 0o777), os.WriteFile("shared", []byte("old"), 0o600), os.Chmod("shared", 0o666))
	check(t, os.WriteFile("theirs", []byte("old"), 0o644), syscall.Seteuid(1234))
	sharedErr, theirsErr := textfile.Replace("shared", []byte("new"), 0o644), textfile.Replace("theirs", []byte("new"), 0o644)
	check(t, syscall.Seteuid(0), sharedErr)
	info, err := os.Stat("shared")
	check(t, err)
	if stat, _ := info.Sys().(*syscall.Stat_t); stat.Uid != 0 || !errors.Is(theirsErr, os.ErrPermission) {
		t.Errorf("got owner %d, and %v", stat.Uid, theirsErr)
	}
	holds(t, "shared", "new")
	holds(t, "theirs", "old")
}

func TestEveryNameOfAFileGetsTheContent(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("file", []byte("old"), 0o600), os.Link("file", "other"))
	for _, content := range []string{"much longer", "short", ""} {
		check(t, textfile.Replace("file", []byte(content), 0o644))
		holds(t, "other", content)
	}
}

func TestAFailedWriteLeavesTheOldContent(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("alone", []byte("old"), 0o600), os.WriteFile("linked", []byte("old"), 0o600), os.Link("linked", "other"))
	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	const room = 1 << 20
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: limit.Max}))
	defer func() { check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()
	for _, name := range []string{"alone", "linked"} {
		if err := textfile.Replace(name, make([]byte, room+1), 0o644); !errors.Is(err, syscall.EFBIG) {
			t.Errorf("%s: got %v", name, err)
		}
		holds(t, name, "old")
	}
	if entries, err := os.ReadDir("."); err != nil || len(entries) != 3 {
		t.Errorf("the folder holds %v, %v", entries, err)
	}
}

func TestALinkToNoFileStaysALink(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.MkdirAll("a/b", 0o755), os.Symlink("a/b", "folder"), os.Symlink("../file", "a/b/link"), os.Symlink("loop", "loop"))
	check(t, textfile.Replace("folder/link", []byte("new"), 0o644))
	holds(t, "a/file", "new")
	if err := textfile.Replace("loop", nil, 0o644); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("got %v", err)
	}
}

func TestAPipeIsNotReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, syscall.Mkfifo("pipe", 0o600))
	if err := textfile.Replace("pipe", nil, 0o644); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("got %v", err)
	}
}

// The test starts itself as a program that saves without end, and stops that while a draft is there.
func TestASignalLeavesNoDraft(t *testing.T) {
	content := strings.Repeat("a", 1<<20)
	for path := os.Getenv("KEEP_SAVING"); path != ""; {
		check(t, textfile.Replace(path, []byte(content), 0o644))
	}
	for _, stop := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		if signal.Ignored(stop) {
			continue // as in a shell's background job; the child would inherit that
		}
		dir := t.TempDir()
		saver := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		saver.Env = append(os.Environ(), "KEEP_SAVING="+dir+"/file")
		check(t, saver.Start())
		for entries := []os.DirEntry{}; len(entries) < 2; time.Sleep(time.Millisecond) {
			entries, _ = os.ReadDir(dir)
		}
		check(t, saver.Process.Signal(stop))
		err := saver.Wait()
		if status, _ := saver.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != stop {
			t.Errorf("%v: it ended with %v", stop, err)
		}
		if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 {
			t.Errorf("%v: the folder holds %v, %v", stop, entries, err)
		}
		holds(t, dir+"/file", content)
	}
}
