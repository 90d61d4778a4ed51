//go:build linux

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestThePatchAppliesForAnyFileName(t *testing.T) {
	names := []string{
		"plain.sh", "a b.sh", " a  b ", "a\u3000b.sh", "a\u00a0b.sh", "é 日本😀.sh", "a\u202eb.sh", `a"b'.sh`, `a\nb.sh`, "a\tb.sh", "a\nb\r.sh",
		"a\x1b\x7f1.sh", "caf\xe9.sh", "-a.sh", "a 2020-01-01 10:00:00.000000000 +0000", "d\u3000e/f g.sh",
	}
	for _, tool := range [][]string{{"git", "apply", "fix"}, {"patch", "--batch", "-p1", "-i", "fix"}} {
		t.Run(tool[0], func(t *testing.T) {
			needs(t, tool[0])
			t.Setenv("HOME", t.TempDir())
			t.Chdir(t.TempDir())
			all := append([]string{"absolute.sh", "target.sh"}, names...)
			for _, name := range all {
				if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(hazardousScript), 0o644)); err != nil {
					t.Fatal(err)
				}
			}
			absolute, err := filepath.Abs("absolute.sh")
			if err := errors.Join(err, os.Symlink("target.sh", "link.sh")); err != nil {
				t.Fatal(err)
			}
			args := append([]string{"lint", "--diff", "--", absolute, "link.sh"}, names...)
			patch, _ := exec.CommandContext(t.Context(), "bashrisk", args...).Output()
			if err := os.WriteFile("fix", patch, 0o644); err != nil {
				t.Fatal(err)
			}
			runIn(t, ".", true, tool...)
			for _, name := range all {
				if content, err := os.ReadFile(name); err != nil || !strings.Contains(string(content), "${OUT:?}") {
					t.Errorf("%q holds %q, %v", name, content, err)
				}
			}
		})
	}
}
