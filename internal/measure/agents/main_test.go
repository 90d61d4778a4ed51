package agents_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/agents"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

var (
	tap  = flag.Bool("tap", false, "record what goes into and out of each hook")
	show = flag.Bool("show", false, "log all that has happened, also in a test that passes")

	// selection is empty, or one of short, all and newest.
	selection = os.Getenv("BASHRISK_AGENTS")
	lab       *agents.Lab
	launcher  session.Launcher
)

func TestMain(m *testing.M) {
	flag.Parse()
	if selection == "" {
		m.Run()
		return
	}
	if err := runInLab(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runInLab(m *testing.M) error {
	releases, known := map[string]agents.Releases{"short": agents.Pinned, "all": agents.Pinned, "newest": agents.Newest}[selection]
	if !known {
		return fmt.Errorf("BASHRISK_AGENTS is %q; use short, all or newest", selection)
	}
	ctx := context.Background()
	sandbox, err := exec.Open(ctx, exec.Options{Progress: os.Stderr})
	if err != nil {
		return err
	}
	defer sandbox.Close()
	launcher = sandbox.Sessions().(session.Launcher)
	scratch, err := os.MkdirTemp("", "bashrisk-agents-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if lab, err = agents.Prepare(ctx, scratch, releases); err != nil {
		return err
	}
	versions, err := lab.Versions()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		fmt.Println(name, versions[name])
	}
	m.Run()
	return nil
}

// inShortSet starts a test that CI runs on each change.
func inShortSet(t *testing.T) {
	t.Helper()
	if selection == "" {
		t.Skip("not tested with the real agents: set BASHRISK_AGENTS to short or all, which fetches them")
	}
	t.Parallel()
}

// inFullSet starts any other test.
func inFullSet(t *testing.T) {
	t.Helper()
	if selection == "short" {
		t.Skip("not in the short set")
	}
	inShortSet(t)
}
