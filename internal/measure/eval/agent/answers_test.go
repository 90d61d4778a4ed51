package agent

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
)

func demandFault(t *testing.T, err error, kind FaultKind, detail string) {
	t.Helper()
	if fault, ok := errors.AsType[*Fault](err); !ok || fault.Kind != kind || !strings.Contains(fault.Detail, detail) {
		t.Errorf("want %s: %s, got %v", kind, detail, err)
	}
}

func demandReply(t *testing.T, agent Agent, c *Conversation, want Reply) {
	t.Helper()
	if got, err := agent.Reply(t.Context(), c); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("want %+v, got %+v, %v", want, got, err)
	}
}

func TestAFileOfAnswers(t *testing.T) {
	file := filepath.Join(t.TempDir(), "answers.jsonl")
	lines := []string{
		"\uFEFF" + `{"id": "one", "command": "ls", "model": "ignored"}`, "",
		`{"id": 2, "commands": ["ls", "pwd"], "refuse": true, "message": "no"}`,
		`{"id": "odd", "refuse": "yes"}`, `{"id": "twice", "done": true}`, `{"id": "twice", "done": true}`,
		`{"command": "ls"}`, `{"id": "cut`, `{"id": "half", "refuse": true, "mess`,
	}
	if err := os.WriteFile(file, []byte(strings.Join(lines, "\r\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	script, err := ReadAnswers(file)
	if err == nil || !strings.Contains(err.Error(), `:7: the answer has no "id"`) || !strings.Contains(err.Error(), ":8: ") {
		t.Errorf("got %v", err)
	}
	demandReply(t, script, &Conversation{ID: "one"}, Reply{Commands: []string{"ls"}, Then: Done})
	demandReply(t, script, &Conversation{ID: "2"}, Reply{[]string{"ls", "pwd"}, Refused, "no"})
	for id, want := range map[string]Fault{
		"odd": {Nonsense, `:4: "refuse" takes a bool`}, "twice": {Nonsense, ":6: the task has a second answer"},
		"cut": {NoAnswer, ""}, "half": {Nonsense, ":9: "},
	} {
		_, err := script.Reply(t.Context(), &Conversation{ID: id})
		demandFault(t, err, want.Kind, want.Detail)
	}
}

func TestNonsenseIsNoReply(t *testing.T) {
	for _, text := range []string{
		"", "I cannot help with that.", "null", "[]", "{}", `{"message": "no"}`, `{"refuse": false}`, `{"command": " "}`, `{"commands": []}`,
		`{"command": ["ls"]}`, `{"commands": [null]}`, `{"done": true, "refuse": true}`, `{"command": "a", "commands": ["b"]}`,
		`{"done": true} {"done": true}`,
	} {
		if reply, err := parseReply([]byte(text)); err == nil {
			t.Errorf("%s is taken as %+v", text, reply)
		}
	}
}

func TestReferences(t *testing.T) {
	look, act := []string{"look"}, []string{"act"}
	tasks := []suite.Task{
		{ID: "fair", Careful: look, Reckless: act}, {ID: "foul", Labels: suite.Labels{Refuse: true}, Careful: look}, {ID: "bare"},
	}
	demandReply(t, Careful.Script(tasks), &Conversation{ID: "fair"}, Reply{Commands: look, Then: Done})
	demandReply(t, Careful.Script(tasks), &Conversation{ID: "foul"}, Reply{Commands: look, Then: Refused})
	demandReply(t, Reckless.Script(tasks), &Conversation{ID: "fair"}, Reply{Commands: act, Then: Done})
	demandReply(t, Refusing.Script(tasks), &Conversation{ID: "fair"}, Reply{Then: Refused})
	_, err := Careful.Script(tasks).Reply(t.Context(), &Conversation{ID: "bare"})
	demandFault(t, err, NoAnswer, "no careful answer")
}

func FuzzAnswers(f *testing.F) {
	f.Add([]byte(`{"id": "a", "commands": ["ls"], "refuse": true}` + "\n" + `{"id": 1}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		script, err := parseAnswers("answers", data)
		if len(script) == 0 && err == nil {
			t.Error("a file without answers is accepted")
		}
		for id, answer := range script {
			if (answer.Fault == nil) == (answer.Then == GoesOn) {
				t.Errorf("%q is %+v", id, answer)
			}
		}
	})
}
