package hook

import (
	"github.com/bashrisk/bashrisk/internal/guard"
)

// Cursor rewrites only a call that the hook approves, so none is confined.
var cursor = Agent{
	Name: "cursor", recognises: isCursor, read: readCall, Reply: replyCursor, RunsClaudeHooks: true,
	Setup: &Setup{
		Program: "cursor", InHome: ".cursor", UserFile: "hooks.json", ProjectFile: ".cursor/hooks.json", Versioned: true,
		Sample: `{"conversation_id":%s,"cwd":%s,"hook_event_name":"beforeShellExecution","cursor_version":"3","command":%s}`,
		Entries: func(command string, _ bool) []EventEntry {
			return []EventEntry{
				{"beforeShellExecution", Entry{Command: command, Timeout: TimeoutSeconds}},
				{"preToolUse", Entry{Matcher: "Read|Grep|Write|Delete", Command: command, Timeout: TimeoutSeconds}},
				{"afterShellExecution", Entry{Command: command, Timeout: TimeoutSeconds}},
				{"postToolUse", Entry{Matcher: "Write|Delete", Command: command, Timeout: TimeoutSeconds}},
			}
		},
	},
}

func isCursor(p Object) bool {
	return p.has("cursor_version") || p.Text("hook_event_name") == "beforeShellExecution"
}

// Cursor enforces an ask only before a shell command.
func replyCursor(payload Object, d *guard.Decision) []byte {
	switch decision, text := word(d, payload.Text("hook_event_name") == "beforeShellExecution", true); decision {
	case "":
		return nil
	case "allow":
		return encoded(fields{"permission": decision})
	default:
		return encoded(fields{"permission": decision, "user_message": text, "agent_message": text})
	}
}
