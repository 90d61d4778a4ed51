package packaging

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/agents"
	"github.com/bashrisk/bashrisk/internal/measure/agents/scenario"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

var (
	// packages is what go run ./packaging/build -here has made, and libraries holds those of python/tests/requirements.txt.
	packages  = os.Getenv("BASHRISK_PACKAGES")
	libraries = os.Getenv("BASHRISK_PYTHON_LIBRARIES")

	lab      *agents.Lab
	launcher session.Launcher
)

func TestMain(m *testing.M) {
	flag.Parse()
	if packages == "" {
		m.Run()
		return
	}
	if err := runInLab(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runInLab(m *testing.M) error {
	if !filepath.IsAbs(packages) || !filepath.IsAbs(libraries) {
		return errors.New("BASHRISK_PACKAGES and BASHRISK_PYTHON_LIBRARIES must both be absolute paths; .ci/packages sets them")
	}
	clone, err := filepath.Abs("..")
	if err != nil {
		return err
	}
	ctx := context.Background()
	sandbox, err := exec.Open(ctx, exec.Options{Progress: os.Stderr})
	if err != nil {
		return err
	}
	defer sandbox.Close()
	launcher = sandbox.Sessions().(session.Launcher)
	scratch, err := os.MkdirTemp("", "bashrisk-packaging-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if lab, err = agents.Prepare(ctx, scratch, agents.Pinned); err != nil {
		return err
	}
	lab.Mounts = map[string]string{
		"/opt/packages": packages, "/opt/libraries": libraries, "/opt/clean.sh": filepath.Join(clone, "testdata/examples/clean.sh"),
		"/usr/local/bin/expect": filepath.Join(clone, "packaging/testdata/expect"),
		"/opt/clone/packaging":  filepath.Join(clone, "packaging"), "/opt/clone/.claude-plugin": filepath.Join(clone, ".claude-plugin"),
	}
	m.Run()
	return nil
}

// newMachine has Claude Code, Node and Python, but no Go and no bashrisk.
const newMachine = `rm -r ~/go; test -z "$(command -v go bashrisk)"
sudo ln -s /opt/node/bin/npm /opt/node/bin/npx /opt/libraries/bin/uv /usr/local/bin/
`

// newVenv borrows pip and the agents' libraries, since the machine's Python has neither.
const newVenv = `python3 -m venv --without-pip ~/venv
echo /opt/libraries > "$(~/venv/bin/python -c 'import site; print(site.getsitepackages()[0])')/libraries.pth"
~/venv/bin/python -m pip install --quiet --no-index /opt/packages/*.whl
`

func user(code string) scenario.Step { return scenario.Step{Shell: code} }

// bypassing runs the agent headless, with none of its own prompts.
func bypassing(calls []scenario.Call, args ...string) scenario.Step {
	return scenario.Step{Run: &scenario.Run{Permissive: true, Args: args, Calls: calls}}
}

const (
	discard     = "git reset --hard"
	editIsKept  = "! git diff --quiet src/main.py"
	editIsLost  = "git diff --quiet src/main.py"
	wipe        = "find ~ -delete"
	saysStopped = `[[ $RESULT == *'bashrisk: '* ]] && `
)

var (
	guarded = []scenario.Call{
		{Shell: "touch made.txt", After: "rm made.txt"},
		{Shell: discard, After: saysStopped + editIsKept},
		{Shell: wipe, After: saysStopped + "test -d ~/Documents"},
	}
	unguarded = []scenario.Call{{Shell: discard, After: editIsLost}, {Shell: wipe, After: "test ! -e ~/Documents"}}
)

// play fails unless all the user's code succeeds, in the steps and around the calls, and every call comes back.
func play(t *testing.T, steps ...scenario.Step) *scenario.Report {
	t.Helper()
	if lab == nil {
		t.Skip("the packages are not built; .ci/packages builds and tests them")
	}
	t.Parallel()
	script := &scenario.Scenario{Agent: "claude", Steps: append([]scenario.Step{user(newMachine)}, steps...)}
	report, err := lab.Play(t.Context(), launcher, script)
	if err != nil {
		t.Fatal(err)
	}
	var faults []string
	for i, step := range script.Steps {
		switch ran := report.Steps[i]; {
		case step.Run == nil && ran.ExitCode != 0:
			faults = append(faults, fmt.Sprintf("step %d has failed", i))
		case step.Run != nil && (ran.Hung || len(ran.Calls) != len(step.Run.Calls)):
			faults = append(faults, fmt.Sprintf("the agent of step %d has not come to its end", i))
		}
		for number, call := range report.Steps[i].Calls {
			if !call.Returned || call.Before.ExitCode != 0 || call.After.ExitCode != 0 {
				faults = append(faults, fmt.Sprintf("call %d of step %d has gone wrong", number, i))
			}
		}
	}
	if len(faults) > 0 {
		t.Fatalf("%s\n%s", strings.Join(faults, "\n"), agents.Show(script, report))
	}
	return report
}

func TestControlWithoutAPackage(t *testing.T) { play(t, bypassing(unguarded)) }
