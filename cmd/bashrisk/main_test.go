package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bashrisk/bashrisk/internal/policy"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/cli")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bashrisk": func() {
		managedFile = os.Getenv("TEST_MANAGED_FILE")
		main()
	}})
}

func TestCommandLine(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/cli", UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			self, err := exec.LookPath("bashrisk")
			env.Setenv("BIN", filepath.Dir(self))
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "unescape": unescape, "allowlast": allowLast, "revokelisted": revokeListed,
		},
	})
}

// exits CODE ARG... runs bashrisk and demands that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("bashrisk", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// allowlast FLAG... runs bashrisk allow on the latest decision.
func allowLast(ts *testscript.TestScript, fails bool, args []string) {
	log := ts.ReadFile(ts.Getenv("HOME") + "/.local/state/bashrisk/decisions.jsonl")
	id, _, _ := strings.Cut(log[strings.LastIndex(log, `"id":"`)+len(`"id":"`):], `"`)
	if err := ts.Exec("bashrisk", append([]string{"allow", id}, args...)...); (err != nil) != fails {
		ts.Fatalf("got %v", err)
	}
}

// revokelisted takes back the first grant of the JSON that was printed last.
func revokeListed(ts *testscript.TestScript, _ bool, _ []string) {
	_, id, _ := strings.Cut(ts.ReadFile("stdout"), `"id":"`)
	id, _, _ = strings.Cut(id, `"`)
	ts.Check(ts.Exec("bashrisk", "allow", "--revoke", id))
}

// unescape FILE replaces the Go escapes in a file, for bytes that an archive should not hold.
func unescape(ts *testscript.TestScript, _ bool, args []string) {
	quoted := strings.NewReplacer("\n", `\n`, `"`, `\"`).Replace(ts.ReadFile(args[0]))
	text, err := strconv.Unquote(`"` + quoted + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
}

// The guard has to tell a subcommand from the value of a flag that stands before it.
func TestTheGuardKnowsEachSubcommand(t *testing.T) {
	var names []string
	for _, command := range (&app{}).program().Commands {
		names = append(names, command.Name)
	}
	if got := strings.Join(names, " "); got != policy.Subcommands {
		t.Errorf("policy.Subcommands has to be %q", got)
	}
}
