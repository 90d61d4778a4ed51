//go:build unix

package host_test

import (
	"os"
	"testing"

	"github.com/bashrisk/bashrisk/internal/host"
)

func TestTheWorkspaceIsTheNearestRepositoryButNeverTheHome(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, repository := range []string{home, home + "/shop"} {
		if err := os.MkdirAll(repository+"/.git", 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for cwd, want := range map[string]string{home + "/shop/src": home + "/shop", home + "/notes": ""} {
		if got, err := host.Context(cwd, ""); err != nil || got.Workspace != want || got.Cwd != cwd {
			t.Errorf("%s: got the workspace %q, %v", cwd, got.Workspace, err)
		}
	}
}

func TestCredentialsStayOutOfTheContext(t *testing.T) {
	t.Setenv("BUILD_DIR", "out")
	t.Setenv("npm_token", "a")
	t.Setenv("DATABASE_URL", "postgres://ann:b@db.test")
	got, err := host.Context("", "")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"BUILD_DIR": "out", "npm_token": "", "DATABASE_URL": ""} {
		if got.Env[name] != want {
			t.Errorf("%s: got %q", name, got.Env[name])
		}
	}
}
