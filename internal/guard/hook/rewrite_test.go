package hook_test

import (
	"os"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

func TestWrappingRewritesAndApprovesNothingMore(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	const (
		input    = `{"command":"make","timeout":5}`
		confined = `{"command":"RUN","timeout":5}`
		bash     = `"tool_name":"Bash","tool_input":` + input
	)
	for _, c := range []struct {
		approval      config.Approval
		payload, want string
	}{
		{0, bash, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":` + confined + `}}`},
		{config.ApproveProject, bash, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow",` +
			`"permissionDecisionReason":"bashrisk approved this call","updatedInput":` + confined + `}}`},
		{0, `"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":` + input,
			`{"hookSpecificOutput":{"hookEventName":"BeforeTool","tool_input":` + confined + `}}`},
		{0, `"toolName":"bash","toolArgs":"{\"command\":\"make\",\"timeout\":5}"`, `{"modifiedArgs":` + confined + `}`},
		{0, `"toolName":"bash","toolArgs":"make"`, `{"modifiedArgs":{"command":"RUN"}}`},
		{0, `"hook_event_name":"opencode","tool":"bash","args":` + input, `{"command":"RUN","decision":"none","reason":""}`},
		{0, `"turn_id":"1",` + bash, ""},
		{0, `"cursor_version":"3","hook_event_name":"preToolUse",` + bash, ""},
		{0, `"hook_event_name":"PermissionRequest",` + bash, ""},
	} {
		h := newHook(t, "")
		h.Guard.(*guard.Guard).Override = config.Policy{AutoApprove: c.approval, Run: config.Run{Wrap: config.On}}
		got := answer(t, h, strings.NewReader(`{"cwd":"/home/nobody/project",`+c.payload+`}`))
		if want := strings.Replace(c.want, "RUN", quote.Command(self)+" run --yes -- bash -c make", 1); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", c.payload, got, want)
		}
	}
}

func TestWhatCannotBeRewrittenIsDeniedOnlyByTheFloor(t *testing.T) {
	const codex = claudeCall + `"turn_id":"1"}`
	h, home := hookAtHome(t, map[string]string{"wrap.toml": "run.wrap = true"})
	g := h.Guard.(*guard.Guard)
	if g.UserFile = home + "/wrap.toml"; isStopped(t, h, codex, home, "make") {
		t.Error("the user's own setting should leave the call to the agent")
	}
	if g.UserFile, g.ManagedFile = "", g.UserFile; !isStopped(t, h, codex, home, "make") {
		t.Error("the managed policy should stop it")
	}
	if !isStopped(t, h, codex, home, `bashrisk run -- bash -c 'make a' "$(make b)"`) {
		t.Error("a substitution runs outside")
	}
	if isStopped(t, h, codex, home, "bashrisk run -- bash -c make") || isStopped(t, h, codex, home, "ls") {
		t.Error("a call that is confined or understood should pass")
	}
}
