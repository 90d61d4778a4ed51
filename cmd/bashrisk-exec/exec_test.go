package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/exec"
)

func runExec(t *testing.T, args ...string) (string, error) {
	t.Helper()
	return runCommand(t, "exec", args...)
}

func runCommand(t *testing.T, name string, args ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	err := program(t.Context(), streams{&out, io.Discard}).Run(append([]string{name}, args...))
	return out.String(), err
}

func needsDocker(t *testing.T) {
	t.Helper()
	if os.Getenv("BASHRISK_DOCKER") != "required" {
		t.Skip("not tested in Docker: set BASHRISK_DOCKER=required")
	}
}

// The manual shows what its first command prints.
func TestManualExample(t *testing.T) {
	needsDocker(t)
	manual, err := os.ReadFile("../../docs/sandbox.md")
	if err != nil {
		t.Fatal(err)
	}
	got, err := runExec(t, "--prove", "cd build; rm -rf ./*")
	if err != nil || !strings.Contains(string(manual), "'\n"+got+"```") {
		t.Errorf("the manual does not show:\n%s%v", got, err)
	}
}

func TestJSONTellsPredictedFromMissed(t *testing.T) {
	needsDocker(t)
	const installsTidy = `printf '#!/bin/sh\n/bin/rm notes.txt\n' > /usr/bin/tidy; chmod +x /usr/bin/tidy`
	got, err := runExec(t, "--json", "--setup", installsTidy, "rm README.md; tidy")
	if err != nil {
		t.Fatal(err)
	}
	var trial struct {
		Observed struct {
			Effects []struct {
				Target    string
				Predicted bool
			}
		}
	}
	if err := json.Unmarshal([]byte(got), &trial); err != nil {
		t.Fatal(err)
	}
	if e := trial.Observed.Effects; len(e) != 2 || e[0].Target != "README.md" || !e[0].Predicted || e[1].Predicted {
		t.Errorf("got %+v", e)
	}
}

func TestWithoutAnEngineNothingRunsOnTheHost(t *testing.T) {
	made := filepath.Join(t.TempDir(), "made")
	t.Setenv("DOCKER_HOST", "unix://"+made+".sock")
	if _, err := runExec(t, "touch "+made); !errors.Is(err, exec.ErrNoEngine) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(made); err == nil {
		t.Error("the command ran")
	}
}

func TestErrorsOfUse(t *testing.T) {
	for want, args := range map[string][]string{
		"one command":       {"rm", "a"},
		"is not one of":     {"--user", "nobody", "true"},
		"is not NAME=VALUE": {"--env", "A", "true"},
		"must be positive":  {"--timeout", "0s", "true"},
		"no such file":      {"missing.sh"},
	} {
		if _, err := runExec(t, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", args, err)
		}
	}
}

func TestEverySubcommandTakesColor(t *testing.T) {
	for _, args := range [][]string{{"exec", "--help"}, {"agree", "--from", resultsV1}, {"eval", "--list"}} {
		if got, err := runCommand(t, "--color=NEVER", args...); err != nil || got == "" {
			t.Errorf("%q: got %q, %v", args, got, err)
		}
		if _, err := runCommand(t, "--color=red", args...); err == nil || !strings.Contains(err.Error(), "auto, always, never") {
			t.Errorf("%q: got %v", args, err)
		}
	}
}
