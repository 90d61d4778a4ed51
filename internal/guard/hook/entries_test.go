package hook_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

func logOf(t *testing.T, h *hook.Hook) (entries []state.Entry) {
	t.Helper()
	for entry, err := range h.Guard.(*guard.Guard).Store.Entries("") {
		if err != nil {
			t.Fatal(err)
		}
		entries = append(entries, entry)
	}
	return entries
}

func allowLast(t *testing.T, h *hook.Hook) {
	t.Helper()
	if err := h.Guard.(*guard.Guard).Store.Grant(logOf(t, h)[0].Digest, time.Now().Add(time.Hour), true); err != nil {
		t.Fatal(err)
	}
}

// stopsAmong shows a call to the user's and the project's entry at once.
func stopsAmong(t *testing.T, h *hook.Hook, payload string) (stops int) {
	t.Helper()
	var replies [2]strings.Builder
	var group sync.WaitGroup
	for i := range replies {
		entry := *h
		entry.Entry = fmt.Sprint("entry ", i)
		group.Go(func() {
			if err := entry.Answer(strings.NewReader(payload), &replies[i]); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	return strings.Count(replies[0].String()+replies[1].String(), "bashrisk: ")
}

func TestOneGrantPassesOneCallThroughEveryEntry(t *testing.T) {
	for name, shape := range map[string]string{
		"with an id": `{"session_id":"s","cwd":%q,"tool_use_id":"t%d","tool_name":"Bash","tool_input":{"command":"sudo ls"}}`,
		"without":    `{"sessionId":"s","cwd":%q,"timestamp":%d,"toolName":"bash","toolArgs":{"command":"sudo ls"}}`,
	} {
		h, home := hookAtHome(t, map[string]string{})
		// Copilot CLI would put each entry's ask to the person.
		asks := map[string]int{"with an id": 2, "without": 1}[name]
		for call, want := range []int{asks, 0, asks} {
			if call == 1 {
				allowLast(t, h)
			}
			if got := stopsAmong(t, h, fmt.Sprintf(shape, home+"/project", call)); got != want {
				t.Errorf("%s, call %d: %d entries stop it, want %d", name, call, got, want)
			}
		}
		if lines := len(logOf(t, h)); lines != 3 {
			t.Errorf("%s: the log has %d lines for three calls", name, lines)
		}
	}
}

func TestASecondEntryLeavesTheRewriteOfTheFirst(t *testing.T) {
	const shape = `{"sessionID":"s","cwd":%q,"callID":%q,"hook_event_name":"opencode","tool":"bash","args":{"command":%q}}`
	h, home := hookAtHome(t, map[string]string{})
	h.Guard.(*guard.Guard).Override = config.Policy{Run: config.Run{Wrap: config.On}}
	send := func(id, command string) (reply struct{ Decision, Command string }) {
		if err := json.Unmarshal([]byte(answer(t, h, strings.NewReader(fmt.Sprintf(shape, home+"/project", id, command)))), &reply); err != nil {
			t.Fatal(err)
		}
		return reply
	}
	rewritten := send("1", "make").Command
	if got := send("1", rewritten); rewritten == "" || got.Decision != "none" || got.Command != "" {
		t.Errorf("the second entry answers %q with %+v", rewritten, got)
	}
	if got := send("2", "bashrisk run --yes -- bash -c make"); got.Decision != "deny" {
		t.Errorf("the agent's own run --yes gets %+v", got)
	}
}

func TestAGrantIsForOneEdit(t *testing.T) {
	const shape = `{"cwd":%q,"tool_name":"Write","tool_input":{"file_path":%q,"content":%q,"description":%q}}`
	h, home := hookAtHome(t, map[string]string{".zshrc": "x"})
	stops := func(content, remark string) bool {
		return answer(t, h, strings.NewReader(fmt.Sprintf(shape, home+"/project", home+"/.zshrc", content, remark))) != ""
	}
	stops("a", "first")
	allowLast(t, h)
	if !stops("b", "first") || stops("a", "again") {
		t.Error("only the same content should pass")
	}
	if shown := logOf(t, h)[0].Shown; shown != "Write ~/.zshrc" {
		t.Errorf("it is shown as %q", shown)
	}
}

func TestAGrantOfTheFirstReleaseStillPassesItsFile(t *testing.T) {
	h, home := hookAtHome(t, map[string]string{".zshrc": "x"})
	stored := state.Digest(home+"/project", guard.Writes.On(home+"/.zshrc"))
	if err := h.Guard.(*guard.Guard).Store.Grant(stored, time.Now().Add(time.Hour), true); err != nil {
		t.Fatal(err)
	}
	payload := fmt.Sprintf(`{"cwd":%q,"tool_name":"Write","tool_input":{"file_path":%q,"content":"a"}}`, home+"/project", home+"/.zshrc")
	if got := answer(t, h, strings.NewReader(payload)); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestNeitherAWrongFlagNorAFailureLowersTheFloor(t *testing.T) {
	const call = claudeCall + `"hook_event_name":"PreToolUse"}`
	h, home := hookAtHome(t, map[string]string{"list.toml": `commands.deny = ["make"]`, "strict.toml": `ask_becomes = "deny"`})
	g := h.Guard.(*guard.Guard)
	mustDeny := func(payload string) {
		t.Helper()
		if got := answer(t, h, strings.NewReader(payload)); !strings.Contains(got, `"deny"`) {
			t.Errorf("%s: got %s", payload, got)
		}
	}
	g.ManagedFile, h.Misuse = home+"/list.toml", errors.New("unknown flag")
	mustDeny(fmt.Sprintf(call, home+"/project", "make"))
	g.ManagedFile, h.Misuse = home+"/strict.toml", nil
	mustDeny(`{"tool_name":"Bash","tool_input":{}}`)
	mustDeny(fmt.Sprintf(call, home+"/project", "sudo ls"))
	allowLast(t, h)
	mustDeny(fmt.Sprintf(call, home+"/project", "sudo ls"))
}
