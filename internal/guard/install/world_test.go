package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain keeps the receipts of every test out of the real state folder.
func TestMain(m *testing.M) {
	state, err := os.MkdirTemp("", "state")
	if err != nil || os.Setenv("XDG_STATE_HOME", state) != nil {
		panic(err)
	}
	defer os.RemoveAll(state)
	m.Run()
}

// A world is an empty home with a project in it, on a machine without an administrator's settings.
type world struct {
	*testing.T
	home, project, program string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	root := resolved(t.TempDir())
	w := &world{t, root + "/home", root + "/home/project", root + "/home/bin/bashrisk"}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for prefix := range strings.FieldsSeq("XDG_ CLAUDE_ CODEX_ GEMINI_ QWEN_ COPILOT_ OPENCODE_ KILO_ PI_") {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	t.Setenv("HOME", w.home)
	t.Setenv("PATH", filepath.Dir(w.program))
	systemRoot = root
	t.Cleanup(func() { systemRoot = "/" })
	w.write("project/.git/HEAD", "")
	w.write("bin/bashrisk", "native")
	w.check(os.Chmod(w.program, 0o755))
	return w
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.home, name)
}

func (w *world) write(name, content string) {
	w.Helper()
	w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	w.check(os.WriteFile(w.path(name), []byte(content), 0o644))
}

func (w *world) read(name string) string {
	w.Helper()
	content, err := os.ReadFile(w.path(name))
	w.check(err)
	return string(content)
}

// edit replaces the first place of a text.
func (w *world) edit(name, old, replacement string) {
	w.Helper()
	if !strings.Contains(w.read(name), old) {
		w.Fatalf("%s does not hold %s", name, old)
	}
	w.write(name, strings.Replace(w.read(name), old, replacement, 1))
}

func (w *world) agent(name string) *Agent {
	w.Helper()
	a, err := Named(name)
	w.check(err)
	return a
}

func (w *world) install(a *Agent, project string) Change {
	w.Helper()
	program := w.program
	if project != "" {
		program = "bashrisk"
	}
	change, err := a.Install(project, program)
	w.check(err)
	w.check(change.Apply())
	return change
}

func (w *world) uninstall(a *Agent, project string) {
	w.Helper()
	change, err := a.Uninstall(project)
	w.check(err)
	w.check(change.Apply())
}
