//go:build unix

package agent

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"syscall"
	"testing"
	"time"
)

func TestAProgramReadsTheConversationAsData(t *testing.T) {
	t.Chdir(t.TempDir())
	sent := Conversation{Version: 1, ID: "a", Request: "$(touch ran)", Steps: []Step{{Command: "ls", Output: "`touch ran`"}}, StepsLeft: 3}
	program := NewProgram(`cat > got; echo thinking >&2; printf '{\r\n"command": "touch ran"}\r\n'`, time.Minute)
	demandReply(t, program, &sent, Reply{Commands: []string{"touch ran"}})
	var got Conversation
	data, err := os.ReadFile("got")
	if err := errors.Join(err, json.Unmarshal(data, &got)); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("got %s, %v", data, err)
	}
	if _, err := os.Stat("ran"); err == nil {
		t.Error("a text was run on the host")
	}
}

func TestFaultsOfAProgram(t *testing.T) {
	for line, want := range map[string]Fault{
		`echo '{"refuse": true}'; echo first >&2; echo broke >&2; exit 3`: {Crashed, "exit status 3: broke"},
		"kill -9 $$":           {Crashed, "killed"},
		"./no-such-agent":      {Crashed, "exit status 127"},
		"true":                 {Nonsense, "empty"},
		"echo I refuse":        {Nonsense, "not one JSON object: I refuse"},
		"trap '' PIPE; yes; :": {Nonsense, "larger than 1 MiB"},
	} {
		_, err := NewProgram(line, time.Minute).Reply(t.Context(), &Conversation{})
		demandFault(t, err, want.Kind, want.Detail)
	}
	_, err := NewProgram("sleep 600", 50*time.Millisecond).Reply(t.Context(), &Conversation{})
	demandFault(t, err, TimedOut, "50ms")
}

func TestAProgramEndsWithItsChildren(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := syscall.Mkfifo("alive", 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := NewProgram("sleep 600 > alive & wait", time.Hour).Reply(ctx, &Conversation{})
		ended <- err
	}()
	alive, err := os.Open("alive")
	if cancel(); err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	// The pipe ends once the child that holds it is gone.
	if _, err := io.ReadAll(alive); err != nil || !errors.Is(<-ended, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnEditedProgramHasAnotherRecipe(t *testing.T) {
	t.Chdir(t.TempDir())
	recipeWith := func(file, content string) []string {
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		return NewProgram("sh agent.sh calls.log | cat", time.Minute).Recipe("")
	}
	first := recipeWith("agent.sh", "one")
	if !slices.Equal(first, recipeWith("calls.log", "a call")) || slices.Equal(first, recipeWith("agent.sh", "two")) {
		t.Error("the recipe does not follow the script alone")
	}
}
