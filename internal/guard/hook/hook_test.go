package hook_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/rules"
)

func newHook(t *testing.T, agent string) *hook.Hook {
	t.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", "/home/nobody")
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	t.Setenv("CLAUDE_CODE_SESSION_ATTENDED", "")
	// The log cannot be written there, which must change nothing.
	g := &guard.Guard{Checker: checker, Store: state.Store{Dir: os.DevNull}, Override: config.Policy{AutoApprove: config.ApproveHarmless}}
	return &hook.Hook{
		Guard: g, Agent: agent, Deadline: time.Minute,
		HasOwnEntry: func(string) bool { return false }, IsGuarded: func(string, string) bool { return true },
	}
}

func answer(t *testing.T, h *hook.Hook, payload io.Reader) string {
	t.Helper()
	var out strings.Builder
	err := h.Answer(payload, &out)
	if stop, isStop := errors.AsType[hook.Stop](err); isStop && out.Len() == 0 {
		reason, _ := json.Marshal(stop)
		return `{"exit 2":` + string(reason) + "}"
	}
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(out.String())
}

var message = regexp.MustCompile(`"(\{\\"error\\":\\")?bashrisk[: ]([^"\\]|\\.)+"`)

// Each block of testdata/contracts.txt is a payload with a place for the command, and the replies to four commands.
func TestContracts(t *testing.T) {
	text, err := os.ReadFile("testdata/contracts.txt")
	if err != nil {
		t.Fatal(err)
	}
	for block := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n\n") {
		lines := strings.Split(block, "\n")
		for i, command := range []string{"make", "ls", "sudo ls", "rm -rf ~"} {
			payload := strings.NewReplacer("COMMAND", command, "CWD", "/home/nobody/project").Replace(lines[1])
			// Whoever's entry it is, the payload decides.
			for _, entry := range []string{"claude", "copilot", ""} {
				got := message.ReplaceAllString(answer(t, newHook(t, entry), strings.NewReader("\uFEFF"+payload)), "TEXT")
				if want := strings.TrimPrefix(lines[2+i], "-"); got != want {
					t.Errorf("%s at the entry %q, %s\n got: %s\nwant: %s", lines[0], entry, command, got, want)
				}
			}
		}
	}
}

func TestTools(t *testing.T) {
	const patch = `"*** Begin Patch\n*** Update File: a.sh\n+rm -rf ~\n*** Delete File: ../notes\n*** End Patch"`
	claude := func(tool, input string) string {
		return `{"cwd":"/home/nobody/project","hook_event_name":"PreToolUse","future":[1],"tool_name":"` + tool + `","tool_input":` + input + "}"
	}
	const inProject = `{"cwd":"/home/nobody/project",`
	for payload, want := range map[string]string{
		claude("Read", `{"file_path":"/home/nobody/.ssh/id_rsa"}`):                      "prints the secret ~/.ssh/id_rsa",
		claude("Read", `{"file_path":"/etc/hosts"}`):                                    "",
		claude("Read", `{"file_path":"a'; rm -rf ~; '$(rm -rf ~)"}`):                    "",
		claude("Grep", `{"pattern":"a","path":".env","output_mode":"content"}`):         "prints the secret .env",
		claude("Grep", `{"pattern":"rm -rf /"}`):                                        "",
		claude("Write", `{"file_path":"/home/nobody/.bashrc","content":""}`):            "overwrites ~/.bashrc [startup-file]",
		claude("Write", `{"file_path":"/home/nobody/project/a","content":"rm -rf ~"}`):  "",
		claude("Write", `{"file_path":"/home/nobody/.claude/plans/a.md"}`):              "",
		claude("Edit", `{"file_path":"/home/nobody/project/.bashrisk.toml"}`):           "own-settings",
		claude("apply_patch", `{"command":`+patch+`}`):                                  "deletes ~/notes [",
		claude("apply_patch", `{"command":"*** Add File: a\n+*** Delete File: /etc"}`):  "",
		claude("Bash", `{"command":"rm -rf ~","Command":"ls"}`):                         "wipe-vital",
		claude("Bash", `{"command":"ls","dangerouslyDisableSandbox":true}`):             "",
		claude("PowerShell", `{"command":"rm -rf ~"}`):                                  "wipe-vital",
		claude("mcp__db__query", `null`):                                                "",
		claude("run_shell_command", `{"command":"rm -rf ./*","dir_path":".."}`):         "everything under ~",
		claude("run_shell_command", `{"command":"rm -rf ./*","dir_path":"/tmp/a/b/c"}`): "",

		inProject + `"toolName":"apply_patch","toolArgs":` + patch + `}`: "deletes ~/notes",
		inProject + `"toolName":"bash","toolArgs":"rm -rf ~"}`:           "wipe-vital",

		`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"rm -rf ~"}}`: "",
		`{"hook_event_name":"beforeMCPExecution","cursor_version":"3","command":"rm -rf ~"}`:       "",

		inProject + `"type":"local_shell_call","action":{"command":["touch","a; rm -rf ~"],"env":{"A":""}}}`:    `{"verdict":"allow"}`,
		inProject + `"type":"local_shell_call","action":{"command":["sh","-c","rm -r $A"],"env":{"A":"/etc"}}}`: "deletes /etc",
		inProject + `"type":"local_shell_call","action":{"command":["ls"],"user":"root"}}`:                      "acts as root",
		inProject + `"type":"shell_call","action":{"commands":["cd /tmp/a/b || exit","rm -rf ./*"]}}`:           "the working directory",
		inProject + `"type":"apply_patch_call","operation":{"type":"delete_file","path":"../a"}}`:               `"status":"failed"`,
	} {
		if got := answer(t, newHook(t, ""), strings.NewReader(payload)); !strings.Contains(got, want) || (want == "" && got != "") {
			t.Errorf("%s\n got: %s\nwant: %s", payload, got, want)
		}
	}
}

type brokenGuard func()

func (b brokenGuard) Decide(context.Context, *guard.Call) guard.Decision {
	b()
	return guard.Decision{Verdict: analyzer.Allow}
}

func (brokenGuard) Settle(context.Context, *guard.Call) error { panic("no store") }

func (brokenGuard) IsUnattended(*guard.Call) bool { panic("no policy") }

func (brokenGuard) Policies(*guard.Call) ([]config.Policy, error) { panic("no policy") }

func (brokenGuard) Ran(*guard.Call) error { panic("no memory") }

func (brokenGuard) Record(*guard.Call, *guard.Decision) error { panic("no log") }

func TestFaultsAsk(t *testing.T) {
	const call = `{"tool_name":"Bash","tool_input":{"command":"ls"}}`
	for cause, c := range map[string]struct {
		payload string
		breaks  func(*hook.Hook)
	}{
		"not valid JSON":       {payload: call[:20]},
		"end of JSON":          {},
		"not a JSON object":    {payload: "[]"},
		"names no tool":        {payload: "null"},
		"holds no command":     {payload: `{"tool_name":"Bash","tool_input":{"command":7}}`},
		"names no file":        {payload: `{"tool_name":"Write"}`},
		"larger than 32 MiB":   {payload: strings.Repeat(" ", hook.MaxPayload) + call},
		"set up wrongly":       {call, func(h *hook.Hook) { h.Misuse = errors.New("unknown flag") }},
		"internal error: oops": {call, func(h *hook.Hook) { h.Guard = brokenGuard(func() { panic("oops") }) }},
		"did not answer": {call, func(h *hook.Hook) {
			h.Guard, h.Deadline = brokenGuard(func() { <-t.Context().Done() }), time.Millisecond
		}},
	} {
		for agent, decision := range map[string]string{"claude": "ask", "codex": "deny"} {
			h := newHook(t, agent)
			if c.breaks != nil {
				c.breaks(h)
			}
			got := answer(t, h, strings.NewReader(c.payload))
			if !json.Valid([]byte(got)) || !strings.Contains(got, `"permissionDecision":"`+decision) ||
				!strings.Contains(got, "could not analyze") || !strings.Contains(got, cause) {
				t.Errorf("%s, %s: got %s", agent, cause, got)
			}
		}
	}
}

func TestACutOffPayloadStillTellsItsAgent(t *testing.T) {
	got := answer(t, newHook(t, "claude"), strings.NewReader(`{"cursor_version":"3","tool_input":{"comm`))
	if !strings.Contains(got, `"permission":"deny"`) {
		t.Errorf("got %s", got)
	}
}

func TestOneHookAnswersWhereTwoRun(t *testing.T) {
	const payload = `{"hook_event_name":"preToolUse","cursor_version":"3","tool_name":"Shell","tool_input":{"command":"sudo ls"}}`
	for agent, answers := range map[string]bool{"claude": false, "cursor": true} {
		h := newHook(t, agent)
		h.HasOwnEntry = func(name string) bool { return name == "cursor" }
		if got := answer(t, h, strings.NewReader(payload)); strings.Contains(got, "bashrisk allow") != answers {
			t.Errorf("%s: got %s", agent, got)
		}
	}
}
