package hook

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/permission"
	"github.com/bashrisk/bashrisk/internal/host"
)

// Codex has the events of Claude Code. It rewrites only a call that the hook approves, so none is confined.
var codex = Agent{
	Name: "codex", recognises: isCodex, read: readCall, observe: observeCodex, Reply: replyCodex, passesForClaude: true,
	Setup: &Setup{
		Program: "codex", Variable: "CODEX_HOME", InHome: ".codex", UserFile: "hooks.json", ProjectFile: ".codex/hooks.json",
		AlsoUser: []string{"config.toml"}, AlsoProject: []string{".codex/config.toml"},
		ShellTool: "Bash", FileTools: []string{"apply_patch"}, Sample: claudeSample + `,"turn_id":"1"}`,
		Entries: func(command string, _ bool) []EventEntry {
			hooks := []Entry{{Type: "command", Command: command, Timeout: TimeoutSeconds}}
			return []EventEntry{
				{"PreToolUse", Entry{Matcher: "^(Bash|apply_patch)$", Hooks: hooks}}, {"PermissionRequest", Entry{Matcher: "^Bash$", Hooks: hooks}},
				{"PostToolUse", Entry{Matcher: "^(Bash|apply_patch)$", Hooks: hooks}},
				// Of its own, since a change to the first would end the user's trust in it.
				{"PreToolUse", Entry{Matcher: "^(mcp__.*|write_stdin)$", Hooks: hooks}},
			}
		},
		Added:       AddedFolders{Option: "--add-dir", Table: "sandbox_workspace_write", Key: "writable_roots"},
		Transcripts: []string{"sessions", "archived_sessions"},
	},
}

func isCodex(p Object) bool { return p.has("turn_id") }

// observeCodex looks for the project, since the payload's folder is the one that the model has chosen for this call.
func observeCodex(payload Object, call *guard.Call, s *Setup) {
	turn := codexTurnIn(payload.Text("transcript_path"))
	if caller := host.Caller(s.Program); turn.Cwd == "" && caller.Is(s.Program) && !caller.Arguments.Has("app-server mcp-server exec-server") {
		if turn.Cwd = caller.Folder(); turn.Cwd != "" {
			turn.Cwd = host.Absolute(turn.Cwd, strings.Join(caller.Arguments.Values("-C --cd"), ""))
		}
	}
	call.Project, call.CwdIsChosen = turn.Cwd, true
	// Older releases send the project's folder in place of the call's.
	call.CwdIsGuessed = turn.Cwd == "" || turn.Cwd == call.Cwd && !turn.tellsCwd()
	call.CannotAsk, call.HidesTyping = true, true
	opensNetwork := strings.HasPrefix(payload.Object("tool_input").Text("description"), "network-access")
	call.Rules = func() permission.Set {
		if !IsPermissionRequest(payload) || opensNetwork {
			return permission.Set{}
		}
		return permission.Codex(s.place(call), turn.Sandbox.Type != "danger-full-access")
	}
}

// Codex takes an ask or an allow before a tool for an error of the hook, and runs the call.
func replyCodex(payload Object, d *guard.Decision) []byte {
	if IsPermissionRequest(payload) {
		return replyPermissionRequest(d)
	}
	return replyPreToolUse(word(d, false, false))
}
