package guard_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/install"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/rules"
)

// A world is a home with a project in it. The commands that are judged there are never run.
type world struct {
	*testing.T
	*guard.Guard
	home, project string
}

func newEmptyWorld(t *testing.T) *world {
	t.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	return &world{t, &guard.Guard{
		Checker: checker, Store: state.Store{Dir: home + "/state"}, UserFile: home + "/policy.toml", HookFiles: install.UsualHookFiles(),
	}, home, home + "/project"}
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := newEmptyWorld(t)
	w.write("x", "../.ssh/id_rsa", "../Documents/a", "src/a.go", "docs/guide.md", "seed.db")
	w.write("build/\nbin/\ndata/\n.env\n", ".gitignore")
	w.git("init")
	w.git("add", ".")
	w.git("commit", "-m", "start")
	w.write("x", "build/a.o", "build/cache.db", "bin/tool", "data/shop.db", ".env")
	return w
}

func (w *world) write(content string, names ...string) {
	w.Helper()
	for _, name := range names {
		path := filepath.Join(w.project, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			w.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
			w.Fatal(err)
		}
	}
}

func (w *world) link(name, target string) {
	w.Helper()
	if err := os.Symlink(target, filepath.Join(w.project, name)); err != nil {
		w.Fatal(err)
	}
}

func (w *world) git(args ...string) {
	w.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir = w.project
	if output, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%v: %s", err, output)
	}
}

func (w *world) userPolicy(text string) { w.write(text, "../policy.toml") }

func (w *world) decide(command string) guard.Decision {
	w.Helper()
	call := &guard.Call{Session: "one", Cwd: w.project, Readings: []string{command}}
	decision := w.Decide(w.Context(), call)
	if err := w.Record(call, &decision); err != nil {
		w.Fatal(err)
	}
	return decision
}

// expect takes lines of "outcome command => text of the message". The outcome is a verdict, or approve.
func (w *world) expect(table string) {
	w.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		want, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		command, text, _ := strings.Cut(strings.TrimSpace(rest), " => ")
		d := w.decide(command)
		got := d.Verdict.String()
		if d.Approved {
			got = "approve"
		}
		if got != want || !strings.Contains(d.Question(), text) {
			w.Errorf("%s: got %s, want %s with %q\n%s\n%s", command, got, want, text, d.Reason, d.Advice)
		}
	}
}
