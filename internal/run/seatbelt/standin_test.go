//go:build unix

package seatbelt

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// The variables that steer this program where it stands in for sandbox-exec, or for bashrisk.
const (
	faultVariable = "SEATBELT_TEST_FAULT"
	countVariable = "SEATBELT_TEST_COUNT"
	runWord       = "test-run"
)

func TestMain(m *testing.M) {
	Keep()
	if len(os.Args) > 2 && os.Args[1] == "-p" {
		exit(standIn(os.Args[1:]))
	}
	if len(os.Args) > 2 && os.Args[1] == runWord {
		exit(runAsProgram(os.Args[2], os.Args[3], os.Args[4:]))
	}
	os.Exit(m.Run())
}

func exit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(65)
	}
	os.Exit(0)
}

// standIn takes the arguments of sandbox-exec. It holds the probe's tries to the model of the profile, but for its fault.
// It confines no other command.
func standIn(words []string) error {
	m, command := modelOf(words)
	fault := os.Getenv(faultVariable)
	switch {
	case fault == "refuses" || (fault == "refuses the command" && command[1] == entryWord):
		return errors.New("sandbox_apply: Operation not permitted")
	case fault == "runs nothing":
		return nil
	case fault == "confines nothing" || command[1] != probeWord:
		for _, entry := range os.Environ() {
			if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "DYLD_") {
				os.Unsetenv(name)
			}
		}
		return syscall.Exec(command[0], command, os.Environ())
	}
	if count, err := os.OpenFile(os.Getenv(countVariable), os.O_APPEND|os.O_WRONLY, 0); err == nil {
		fmt.Fprint(count, ".")
	}
	all := tries()
	for i, t := range all {
		all[i].do = func(target string) error {
			a := access{t.operation, target, "unix-socket"}
			if !filepath.IsAbs(target) {
				a.object, a.kind = "localhost:"+target, "tcp"
			}
			switch {
			case fault == "denies all":
				return syscall.EPERM
			case fault == "lets it "+t.what || m.allows(a):
				return t.do(target)
			case fault == "breaks":
				return syscall.ENOSYS
			default:
				return syscall.EPERM
			}
		}
	}
	return report(all, command[2:])
}

// runAsProgram runs a command as bashrisk would, and prints the outcome unless it dies of the command's signal.
func runAsProgram(stateFolder, encoded string, argv []string) error {
	plan := &confine.Plan{}
	if err := json.Unmarshal([]byte(encoded), plan); err != nil {
		return err
	}
	k := New(argv, stateFolder)
	k.sandboxExec, _ = os.Executable()
	outcome, err := k.Run(plan)
	if err != nil {
		return fmt.Errorf("%T: %w", err, err)
	}
	if outcome.Signal != 0 && outcome.Exceeded == confine.NoLimit {
		Die(outcome.Signal)
	}
	fmt.Printf("code %d, limit %d, leftovers %s\n", outcome.Code, outcome.Exceeded, outcome.Leftovers)
	return nil
}

func standInSystem(t *testing.T, fault string) system {
	t.Helper()
	t.Setenv(faultVariable, fault)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return system{self, self}
}
