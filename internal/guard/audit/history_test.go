package audit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

func TestAnIDAloneDoesNotMakeTwoCallsOne(t *testing.T) {
	use := func(session, message, command string) string {
		return fmt.Sprintf(`{"sessionId":%q,"cwd":"/p","message":{"id":%q,"content":[`+
			`{"type":"tool_use","id":"call_0","name":"Bash","input":{"command":%q}}]}}`, session, message, command)
	}
	log := func(session, command, more string) string {
		return fmt.Sprintf(`{"digest":"d","session":%q,"call":"call_0","cwd":"/p","command":%q%s}`, session, command, more)
	}
	codex := func(session, cmd string) string {
		return `{"type":"session_meta","payload":{"id":"` + session + `","cwd":"/p"}}` + "\n" + command("call_0", cmd)
	}
	const clipped = `,"truncated":true`
	for name, test := range map[string]struct {
		files         []string
		calls, unread int
	}{
		"two conversations":         {[]string{use("a", "m", "ls"), use("b", "n", "sudo id")}, 2, 0},
		"with the same command":     {[]string{use("a", "m", "ls"), use("b", "n", "ls")}, 2, 0},
		"two of Codex":              {[]string{codex("a", "ls"), codex("b", "sudo id")}, 2, 0},
		"two in the log":            {[]string{log("a", "ls", ""), log("b", "ls", "")}, 2, 0},
		"one in each kind of file":  {[]string{use("a", "m", "ls"), log("b", "sudo id", "")}, 2, 0},
		"two turns":                 {[]string{use("a", "m", "ls") + "\n" + use("a", "n", "sudo id")}, 2, 0},
		"both, and both are logged": {[]string{use("a", "m", "ls"), use("b", "n", "ls"), log("a", "ls", ""), log("b", "ls", "")}, 2, 0},
		"clipped in another":        {[]string{use("a", "m", "ls"), log("b", "ls", clipped), log("c", "ls", clipped)}, 1, 2},
		"clipped in the same":       {[]string{use("a", "m", "ls"), log("a", "ls", clipped)}, 1, 0},
		"masked in the log":         {[]string{use("a", "m", "mysql -psecret"), log("a", "mysql -p***", "")}, 1, 0},
		"a fork":                    {[]string{use("a", "m", "ls"), use("b", "m", "ls"), log("a", "ls", "")}, 1, 0},
		"a fork of Codex":           {[]string{codex("a", "ls"), codex("b", "ls")}, 1, 0},
		"only the fork is left":     {[]string{use("b", "m", "ls"), log("a", "ls", "")}, 1, 0},
	} {
		for range 2 {
			var history History
			for _, text := range test.files {
				if err := history.readTranscript(strings.NewReader(text)); err != nil {
					t.Fatal(err)
				}
			}
			if len(history.Calls) != test.calls || history.Unread() != test.unread {
				t.Errorf("%s: got %d calls, and %d unread", name, len(history.Calls), history.Unread())
			}
			slices.Reverse(test.files)
		}
	}
}
