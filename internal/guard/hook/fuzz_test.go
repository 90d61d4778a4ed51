package hook_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func FuzzAnswer(f *testing.F) {
	text, err := os.ReadFile("testdata/contracts.txt")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if strings.Contains(line, "COMMAND") {
			f.Add(strings.NewReplacer("COMMAND", "rm -r ../a", "CWD", "/home/nobody/project").Replace(line))
		}
	}
	f.Add(`{"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Update File: a\n*** Move to: ../b\n*** End Patch"}}`)
	f.Add(`{"tool_name":"Edit","tool_input":{"file_path":"~/.bashrc","new_string":"a"}}`)
	f.Add(`{"tool_name":"mcp__ssh__run","tool_input":{"steps":[{"command":["sh"],"stdin":"ls","cwd":"~"}],"commands":"[\"a = (\"]"}}`)
	f.Add(`{"call":{"name":"send_keys","args":"{\"text\":\"Drop it{enter}\"}"}}`)
	f.Fuzz(func(t *testing.T, payload string) {
		got := answer(t, newHook(t, "claude"), strings.NewReader(payload))
		if got != "" && !json.Valid([]byte(got)) || strings.Contains(got, "internal error") && !strings.Contains(payload, "internal error") {
			t.Fatal(got)
		}
	})
}
