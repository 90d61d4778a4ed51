package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhichPlacesLast(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"work/.venv/pyvenv.cfg", ".local/share/uv/tools/bashrisk/pyvenv.cfg", "uvcache/CACHEDIR.TAG", ".git/HEAD"} {
		w.write(name, "")
	}
	for name, want := range map[string]string{
		"go/bin/bashrisk": "", ".local/bin/bashrisk": "", ".npm-global/lib/node_modules/bashrisk/bin/bashrisk": "",
		".local/share/uv/tools/bashrisk/bin/bashrisk":            "",
		".npm/_npx/1a/node_modules/bashrisk/bashrisk":            "cache",
		".cache/go-build/1a/bashrisk":                            "cache",
		"uvcache/archive/bin/bashrisk":                           "cache",
		"work/.venv/bin/bashrisk":                                "virtual environment",
		"work/node_modules/bashrisk/bashrisk":                    "node_modules",
		".nvm/versions/node/v22.1.0/lib/node_modules/b/bashrisk": "one version",
		"project/bin/bashrisk":                                   "project",
		"Downloads/bashrisk":                                     "temporary",
		"../built/bashrisk":                                      "temporary",
		"go/bin/br":                                              "name",
		".local/share/bashrisk/bin/bashrisk":                     "",
	} {
		w.write(name, "")
		got := ProgramAt(w.path(name))
		if path := map[bool]string{true: w.path(name), false: CopyPath()}[want == ""]; got.Path != path || !strings.Contains(got.Reason, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestALinkOnPathIsTakenIfItsTargetLasts(t *testing.T) {
	for target, lasts := range map[string]bool{"go/bin/bashrisk": true, "Cellar/bashrisk/1.2/bashrisk": true, "node_modules/bashrisk": false} {
		w := newWorld(t)
		w.write(target, "")
		w.check(os.Chmod(w.path(target), 0o755))
		if got := ProgramAt(w.path(target)); got.Path == w.program {
			t.Errorf("%s: another program on PATH is taken", target)
		}
		w.check(os.Remove(w.program))
		w.check(os.Symlink(w.path(target), w.program))
		if got := ProgramAt(w.path(target)); (got.Path == w.program) != lasts {
			t.Errorf("%s: got %+v", target, got)
		}
	}
}

func TestTheCopyStaysWhileAHookCallsIt(t *testing.T) {
	w := newWorld(t)
	w.write("node_modules/bashrisk", "one")
	program, claude := ProgramAt(w.path("node_modules/bashrisk")), w.agent("claude")
	w.check(program.Copy())
	if w.program = program.Path; program.CopyDiffers() || w.read(CopyPath()) != "one" {
		t.Error("the copy differs")
	}
	if w.write("node_modules/bashrisk", "two"); !program.CopyDiffers() {
		t.Error("a newer program is not noticed")
	}
	t.Setenv("CLAUDE_CONFIG_DIR", w.path("second"))
	w.install(claude, "")
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	if removed, err := RemoveUnusedCopy(); removed || err != nil {
		t.Fatalf("the copy is gone, and a second folder of settings calls it: %v", err)
	}
	t.Setenv("CLAUDE_CONFIG_DIR", w.path("second"))
	w.uninstall(claude, "")
	if removed, err := RemoveUnusedCopy(); !removed || err != nil || !isMissing(filepath.Dir(CopyPath())) {
		t.Errorf("the copy is left: %v", err)
	}
}
