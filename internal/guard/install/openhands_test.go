package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A second spelling of an event is an error to OpenHands, and a "hooks" beside the events hides them.
func TestOpenHandsFileKeepsItsShape(t *testing.T) {
	const mine = `[{"hooks":[{"command":"mine"}]}]`
	for before, path := range map[string][]string{
		`{"pre_tool_use":` + mine + `}`:           {"pre_tool_use"},
		`{"PreToolUse":` + mine + `}`:             {"PreToolUse"},
		`{"hooks":{"pre_tool_use":` + mine + `}}`: {"hooks", "pre_tool_use"},
	} {
		w := newWorld(t)
		w.write(".openhands/hooks.json", before)
		agent := w.agent("openhands")
		change, err := agent.Install("", w.program)
		w.check(err)
		w.check(change.Apply())
		after := layer{}
		w.check(json.Unmarshal(change.After, &after.values))
		groups, _ := after.get(path...).([]any)
		if state := agent.State(""); len(groups) != 2 || (after.get("hooks") == nil) != (len(path) == 1) || state.Standing != Guarded {
			t.Errorf("%s became %s: %v", before, change.After, state.Why)
		}
		if change, err = agent.Uninstall(""); err != nil || string(change.After) != before {
			t.Errorf("%s is left as %s: %v", before, change.After, err)
		}
	}
}

func TestAProjectsFileHidesTheUsersFromOpenHands(t *testing.T) {
	w := newWorld(t)
	agent := w.agent("openhands")
	change, err := agent.Install("", w.program)
	w.check(err)
	w.check(change.Apply())
	w.check(os.MkdirAll(filepath.Dir(agent.File(w.project)), 0o755))
	w.check(os.WriteFile(agent.File(w.project), []byte("{}"), 0o644))
	if state := agent.State(w.project); state.Standing != Skipped || !strings.Contains(state.Why.Error(), "in its place") {
		t.Errorf("got %+v", state)
	}
}
