package exec

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func printPackages(log io.Writer, count int) {
	for i := range count {
		fmt.Fprintf(log, "I: Unpacking package%d...\nI: Validating package%d\n", i, i)
	}
}

func TestABuildShowsAFewLines(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for name, build := range map[string]func(io.Writer){
		"as many as expected": func(log io.Writer) { printPackages(log, 100) },
		"more":                func(log io.Writer) { printPackages(log, 900) },
		"counted by apt": func(log io.Writer) {
			fmt.Fprint(log, "0 upgraded, 4 newly installed, 0 to remove\n", strings.Repeat("Get:1 a\nUnpacking a\nSetting up a\r\n", 4))
		},
	} {
		var shown strings.Builder
		err := logged(&shown, "Building", 100, func(log io.Writer) error { build(log); return nil })
		left, _ := os.ReadDir(os.TempDir())
		if err != nil || shown.String() != "Building\n25%\n50%\n75%\n" || len(left) > 0 {
			t.Errorf("%s: got %q, %v, and the files %v", name, shown.String(), err, left)
		}
	}
}

func TestABuildShowsABarOnATerminal(t *testing.T) {
	screen, terminal, err := pty.Open()
	if err != nil {
		t.Skip(err)
	}
	defer screen.Close()
	err = logged(terminal, "Building", 100, func(log io.Writer) error { printPackages(log, 50); return nil })
	terminal.Close()
	shown, _ := io.ReadAll(screen) // it ends with an error, as the other side has gone
	if err != nil || !strings.Contains(string(shown), "0% |") || strings.Count(string(shown), "\n") != 1 {
		t.Errorf("got %q, %v", shown, err)
	}
}

func TestAFailedBuildShowsTheEndOfItsLog(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	failure := errors.New("exit status 1")
	err := logged(io.Discard, "Building", 100, func(log io.Writer) error {
		printPackages(log, 50)
		fmt.Fprint(log, "E: the disk is \x1b[31mfull")
		return failure
	})
	kept, _ := filepath.Glob(filepath.Join(os.TempDir(), "*"))
	if !errors.Is(err, failure) || len(kept) != 1 {
		t.Fatalf("got %v, and the files %v", err, kept)
	}
	said := err.Error()
	if !strings.Contains(said, "E: the disk is") || !strings.HasSuffix(said, kept[0]) || strings.Contains(said, "package1.") ||
		strings.Contains(said, "\x1b") {
		t.Errorf("got %q", said)
	}
	if whole, _ := os.ReadFile(kept[0]); !strings.Contains(string(whole), "package1.") {
		t.Errorf("the log has only %q", whole)
	}
}
