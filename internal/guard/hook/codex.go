package hook

import (
	"github.com/bashrisk/bashrisk/internal/guard"
)

// Codex has the events of Claude Code. It rewrites only a call that the hook approves, so none is confined.
var codex = Agent{
	Name: "codex", recognises: isCodex, read: readCall, Reply: replyCodex, passesForClaude: true,
	Setup: &Setup{
		Program: "codex", Variable: "CODEX_HOME", InHome: ".codex", UserFile: "hooks.json", ProjectFile: ".codex/hooks.json",
		AlsoUser: []string{"config.toml"}, AlsoProject: []string{".codex/config.toml"},
		ShellTool: "Bash", Sample: claudeSample + `,"turn_id":"1"}`,
		Reminder: "Codex skips a new or changed hook until you trust it in /hooks.",
		Entries: func(command string, _ bool) []EventEntry {
			hooks := []Entry{{Type: "command", Command: command, Timeout: TimeoutSeconds}}
			return []EventEntry{
				{"PreToolUse", Entry{Matcher: "^(Bash|apply_patch)$", Hooks: hooks}}, {"PermissionRequest", Entry{Matcher: "^Bash$", Hooks: hooks}},
				{"PostToolUse", Entry{Matcher: "^(Bash|apply_patch)$", Hooks: hooks}},
			}
		},
		Added:       AddedFolders{Option: "--add-dir", Table: "sandbox_workspace_write", Key: "writable_roots"},
		Transcripts: []string{"sessions", "archived_sessions"},
	},
}

func isCodex(p Object) bool { return p.has("turn_id") }

// Codex takes an ask or an allow before a tool for an error of the hook, and runs the call.
func replyCodex(payload Object, d *guard.Decision) []byte {
	if IsPermissionRequest(payload) {
		return replyPermissionRequest(d)
	}
	return replyPreToolUse(word(d, false, false))
}
