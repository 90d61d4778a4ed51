package packaging

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/guard/install"
)

var update = flag.Bool("update", false, "write the plugin's hooks.json")

func TestPluginHasTheEntriesOfInstall(t *testing.T) {
	const file, command = "claude-plugin/hooks/hooks.json", `sh "${CLAUDE_PLUGIN_ROOT}/hooks/hook.sh"`
	claude, err := install.Named("claude")
	if err != nil {
		t.Fatal(err)
	}
	events := map[string][]hook.Entry{"SessionStart": {{Hooks: []hook.Entry{{Type: "command", Command: command + " SessionStart"}}}}}
	for i, next := range claude.Entries(command, true) {
		// The script is told the event.
		events[next.Event] = append(events[next.Event], claude.Entries(command+" "+next.Event, true)[i].Entry)
	}
	want, err := json.MarshalIndent(map[string]any{"hooks": events}, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	want = append(want, '\n')
	if *update {
		if err := os.WriteFile(file, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(file)
	if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
		t.Errorf("%s is not what install writes (%v); run go test ./packaging -run Plugin -update\n%s", file, err, want)
	}
}
