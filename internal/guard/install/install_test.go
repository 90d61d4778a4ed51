package install_test

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/guard/install"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func apply(t *testing.T, change install.Change) string {
	t.Helper()
	if err := change.Apply(); err != nil {
		t.Fatal(err)
	}
	return string(change.After)
}

func TestEveryAgentComesAndGoes(t *testing.T) {
	for _, agent := range install.Agents() {
		project := t.TempDir()
		if t.Setenv("HOME", project); agent.ProjectFile == "" {
			t.Setenv(cmp.Or(agent.Variable, "HOME"), project)
			project = ""
		}
		content := apply(t, must(agent.Install(project, "bashrisk")))
		if !strings.Contains(content, "bashrisk") || (agent.Entries != nil && !json.Valid([]byte(content))) {
			t.Errorf("%s: got %s", agent.Name, content)
		}
		if must(agent.Install(project, "bashrisk")).IsNeeded() {
			t.Errorf("%s: a second install changes the file", agent.Name)
		}
		apply(t, must(agent.Uninstall(project)))
		if _, err := os.Stat(agent.File(project)); err == nil {
			t.Errorf("%s: its file is left", agent.Name)
		}
	}
}

func TestInstallingAgainKeepsTheFlags(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	codex := must(install.Named("codex"))
	change := must(codex.Install("", "/old/bashrisk"))
	change.After = []byte(strings.ReplaceAll(string(change.After), "hook codex", "hook codex --ask-becomes deny"))
	apply(t, change)
	got := apply(t, must(codex.Install("", "/a b/bashrisk")))
	if strings.Count(got, `"'/a b/bashrisk' hook codex --ask-becomes deny"`) != len(codex.Entries("", true)) || strings.Contains(got, "old") {
		t.Errorf("got %s", got)
	}
}

func TestBrokenSettingsAreLeftAlone(t *testing.T) {
	gemini := must(install.Named("gemini"))
	for content, want := range map[string]string{"{\n\"a\": ": "line 2", "[]": "not a JSON object", `{"hooks": [1]}`: "not an object"} {
		project := t.TempDir()
		apply(t, install.Change{Path: gemini.File(project), After: []byte(content)})
		if change, err := gemini.Install(project, "bashrisk"); err == nil || !strings.Contains(err.Error(), want) || change.IsNeeded() {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

// The stand-in for bashrisk answers with the command that it is asked about.
