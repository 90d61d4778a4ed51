package audit

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/rules"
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

func TestNoCallIsLeftOutInSilence(t *testing.T) {
	use := func(id, tool, input string) string {
		return `{"cwd":"/home/dev/project","message":{"content":[{"type":"tool_use","id":"` + id + `","name":"` + tool + `","input":` + input +
			"}]}}\n"
	}
	clipped := func(id string) string {
		return `{"digest":"d","call":"` + id + `","command":"ls","truncated":true}` + "\n"
	}
	text := use("1", "Bash", `{"command":7}`) + use("2", "Glob", `{}`) + clipped("3") + clipped("4") + use("4", "Bash", `{"command":"ls"}`) +
		use("5", "mcp__sh__run_commands", `{"commands":["exit 0","rm -rf /"]}`)
	var history History
	checker, err := analyzer.New(rules.All()...)
	if err := errors.Join(err, history.readTranscript(strings.NewReader(text))); err != nil {
		t.Fatal(err)
	}
	report, err := Run(&guard.Guard{Checker: checker}, &history)
	if err != nil || report.Calls != 2 || report.Unread != 2 || report.Deny != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
}
