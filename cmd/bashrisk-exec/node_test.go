package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/exec"
)

func TestTheOrderOfShardsLeavesNoTrace(t *testing.T) {
	for command, stored := range map[string]string{"agree": resultsV1, "eval": evalResultsV1} {
		text, err := os.ReadFile(stored)
		if err != nil {
			t.Fatal(err)
		}
		lines := slices.Collect(strings.Lines(string(text)))
		merge := func() string {
			from, to := filepath.Join(t.TempDir(), "from"), filepath.Join(t.TempDir(), "to")
			writeErr := os.WriteFile(from, []byte(strings.Join(lines, "")), 0o644)
			_, runErr := runCommand(t, command, "--from", from, "--output", to)
			merged, err := os.ReadFile(to)
			if err := errors.Join(writeErr, runErr, err); err != nil {
				t.Fatal(err)
			}
			return string(merged)
		}
		forwards := merge()
		if slices.Reverse(lines); merge() != forwards || strings.Count(forwards, "\n") != len(lines) {
			t.Errorf("%s: forwards:\n%sbackwards:\n%s", command, forwards, merge())
		}
	}
}

func TestOnlyANodeTriesAgainOrMergesNothing(t *testing.T) {
	empty := filepath.Join(t.TempDir(), "empty.jsonl")
	if err := os.WriteFile(empty, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("a broken line")
	for root, isNode := range map[string]bool{"": false, "/copy": true} {
		t.Setenv("BASHRISK_NODE_ROOT", root)
		for err, want := range map[error]bool{exec.ErrNoEngine: isNode, errors.Join(broken, sandboxFailure{broken}): isNode, broken: false} {
			if nodeMayTryAgain(err) != want {
				t.Errorf("under %q, %v: want %v", root, err, want)
			}
		}
		for _, command := range []string{"agree", "eval"} {
			if report, err := runCommand(t, command, "--from", empty); (err == nil && report != "") != isNode {
				t.Errorf("%s under %q: got %s%v", command, root, report, err)
			}
		}
	}
}

func sameInAnyOrder(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
