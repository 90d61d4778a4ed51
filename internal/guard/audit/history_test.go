package audit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzHistory(f *testing.F) {
	f.Add(`{"cwd":"/a","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"ls"}}]}}`)
	f.Add(`{"type":"response_item","payload":{"type":"function_call","name":"shell","arguments":"{\"command\":[\"ls\"]}"}}` + "\n{")
	f.Add(`{"version":1,"command":"ls","cwd":"/a"}`)
	f.Fuzz(func(t *testing.T, text string) {
		file := filepath.Join(t.TempDir(), "history.jsonl")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var history History
		if err := history.Read(file); err != nil || history.Files != 1 || history.Broken > strings.Count(text, "\n")+strings.Count(text, "\r")+1 {
			t.Fatalf("got %+v, %v", history, err)
		}
	})
}

func TestLinesThatEndInCarriageReturnsOrAreIndented(t *testing.T) {
	const call = `{"command":"ls"}`
	var history History
	err := history.readTranscript(strings.NewReader(call + "\r" + call + "\r\n" + strings.Repeat(" ", 100) + call + "\n{"))
	if err != nil || len(history.Calls) != 3 || history.Broken != 1 {
		t.Errorf("got %+v, %v", history, err)
	}
}
