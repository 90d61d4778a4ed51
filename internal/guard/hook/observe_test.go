package hook_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/guard"
)

func TestAnAskThatWouldBeLostIsAStopWithAnID(t *testing.T) {
	for _, test := range []struct{ mode, attended, tool, input, want string }{
		{"bypassPermissions", "1", "Bash", `"command":"sudo ls"`, `"ask"`},
		{"bypassPermissions", "1", "Bash", `"command":"rm -rf .git"`, "bashrisk allow "},
		{"bypassPermissions", "1", "Write", `"file_path":".claude/settings.local.json"`, "bashrisk allow "},
		{"bypassPermissions", "1", "Write", `"file_path":7`, `"deny"`},
		{"plan", "1", "Edit", `"file_path":"~/.zshrc"`, "bashrisk allow "},
		{"default", "1", "Edit", `"file_path":"~/.zshrc"`, `"systemMessage":"bashrisk: this`},
		{"default", "0", "Bash", `"command":"sudo ls"`, "bashrisk allow "},
		{"dontAsk", "1", "Bash", `"command":"sudo ls"`, "bashrisk allow "},
	} {
		h, home := hookAtHome(t, map[string]string{".zshrc": "x"})
		h.Guard.(*guard.Guard).HookFiles = []string{".claude/settings.local.json"}
		t.Setenv("CLAUDE_CODE_SESSION_ATTENDED", test.attended)
		const shape = `{"cwd":%q,"permission_mode":%q,"tool_name":%q,"tool_input":{%s}}`
		payload := fmt.Sprintf(shape, home+"/project", test.mode, test.tool, test.input)
		if got := answer(t, h, strings.NewReader(payload)); !strings.Contains(got, test.want) {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestCodexIsJudgedInItsProject(t *testing.T) {
	const shape = `{"turn_id":"1","transcript_path":%q,"cwd":%q,"hook_event_name":%q,"tool_name":"Bash","tool_input":{"command":%q}}`
	h, home := hookAtHome(t, map[string]string{"project/web/a": "x"})
	transcript := func(sandbox string) string {
		text := fmt.Sprintf(`{"type":"session_meta","payload":{"cwd":"/old","cli_version":"0.169.0"}}
{"type":"turn_context","payload":{"cwd":%q,"sandbox_policy":{"type":%q}}}
{"type":"response_item","payload":{"type":"turn_context","cwd":%q}}
`, home+"/project", sandbox, strings.Repeat("x", 100_000))
		if err := os.WriteFile(home+"/"+sandbox, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		return home + "/" + sandbox
	}
	inside, free := transcript("workspace-write"), transcript("danger-full-access")
	for _, test := range []struct{ transcript, dir, event, command, want string }{
		{inside, "notes", "PreToolUse", "rm a", "outside-workspace"},
		{inside, "lib", "PreToolUse", "rm a", "outside-workspace"},
		{"", "notes", "PreToolUse", "echo > a", "outside-workspace"},
		{inside, "notes", "PreToolUse", "cat a", ""},
		{inside, "project/web", "PreToolUse", "mkdir ../b", ""},
		{inside, "project", "PreToolUse", "bash", "unseen-shell"},
		{inside, "project", "PreToolUse", "cd web && env A=1 zsh -l", "unseen-shell"},
		{inside, "project", "PreToolUse", "tmux", "unseen-shell"},
		{inside, "project", "PreToolUse", "pwsh", "unseen-shell"},
		{inside, "project", "PreToolUse", "screen", "unseen-shell"},
		{inside, "project", "PreToolUse", "nix-shell", "unseen-shell"},
		{inside, "project", "PreToolUse", "poetry shell", "unseen-shell"},
		{inside, "project", "PreToolUse", "tmux ls; screen -ls; poetry run pytest -k shell; poetry add shell", ""},
		{inside, "project", "PreToolUse", "ssh a.test", "unseen-shell"},
		{inside, "project", "PreToolUse", "echo ls | bash; bash -c ls; bash --version; sh <<< ls; env; ssh -T git@a.test; ssh a.test ls", ""},
		{inside, "project", "PermissionRequest", "ls", ""},
		{"", "project", "PermissionRequest", "ls", ""},
		{free, "project", "PermissionRequest", "ls", `"allow"`},
	} {
		got := answer(t, h, strings.NewReader(fmt.Sprintf(shape, test.transcript, home+"/"+test.dir, test.event, test.command)))
		if !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%s in %s: got %s, want %s", test.command, test.dir, got, test.want)
		}
	}
}

func TestADownloadThatCannotBeRememberedIsAskedAbout(t *testing.T) {
	h, home := hookAtHome(t, map[string]string{})
	const call, download = claudeCall + `"hook_event_name":"PreToolUse"}`, "curl -o setup.sh https://example.com/setup.sh"
	if isStopped(t, h, call, home, download) || !isStopped(t, h, call, home, "sh setup.sh") {
		t.Error("with a memory, only running it should be stopped")
	}
	h.Guard.(*guard.Guard).Store.Dir = os.DevNull
	if !isStopped(t, h, call, home, download) || isStopped(t, h, call, home, "curl https://example.com") {
		t.Error("without one, only the download should be stopped")
	}
}

func TestTheAgentsOwnNotesCanBeWritten(t *testing.T) {
	h, home := hookAtHome(t, map[string]string{})
	t.Setenv("CLAUDE_CONFIG_DIR", home+"/.work")
	t.Setenv("XDG_DATA_HOME", "")
	for file, want := range map[string]bool{
		".work/plans/a.md": false, ".work/projects/p/memory/a.md": false, ".local/share/opencode/plans/a.md": false, ".work/hooks/a.sh": true,
	} {
		if isStopped(t, h, claudeCall+`"hook_event_name":"PreToolUse"}`, home, "echo x > ~/"+file) != want {
			t.Errorf("%s: want a stop: %t", file, want)
		}
	}
}

func TestALiveChangeOfSettingsCannotSwitchTheHookOff(t *testing.T) {
	for _, test := range []struct {
		text               string
		isRemoved, refuses bool
	}{
		{text: `{"model":"m","disableAllHooks":false,"env":{"A":"1"}}`},
		{text: "\uFEFF" + `{"disableAllHooks":true}`, refuses: true},
		{text: `{"env":{"XDG_CONFIG_HOME":"/tmp/loose"}}`, refuses: true},
		{text: `{}`, isRemoved: true, refuses: true},
	} {
		h, home := hookAtHome(t, map[string]string{"settings.json": test.text})
		h.IsGuarded = func(string, string) bool { return !test.isRemoved }
		got := answer(t, h, strings.NewReader(fmt.Sprintf(`{"hook_event_name":"ConfigChange","file_path":%q}`, home+"/settings.json")))
		if strings.Contains(got, `"decision":"block"`) != test.refuses || !test.refuses && got != "" {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}
