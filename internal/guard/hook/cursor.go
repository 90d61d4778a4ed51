package hook

import (
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/guard"
)

// Cursor's own rules cannot be read, so no call is approved or rewritten.
var cursor = Agent{
	Name: "cursor", recognises: isCursor, read: readCall, observe: observeCursor, Reply: replyCursor, RunsClaudeHooks: true,
	Setup: &Setup{
		Program: "cursor", InHome: ".cursor", UserFile: "hooks.json", ProjectFile: ".cursor/hooks.json", Versioned: true,
		Sample: `{"conversation_id":%s,"cwd":%s,"hook_event_name":"beforeShellExecution","cursor_version":"3","command":%s}`,
		Entries: func(command string, _ bool) []EventEntry {
			return []EventEntry{
				{"beforeShellExecution", Entry{Command: command, Timeout: TimeoutSeconds}},
				{"preToolUse", Entry{Matcher: "Read|Grep|Write|Delete", Command: command, Timeout: TimeoutSeconds}},
				{"beforeMCPExecution", Entry{Command: command, Timeout: TimeoutSeconds}},
				{"afterMCPExecution", Entry{Command: command, Timeout: TimeoutSeconds}},
				{"afterShellExecution", Entry{Command: command, Timeout: TimeoutSeconds}},
				{"postToolUse", Entry{Matcher: "Write|Delete", Command: command, Timeout: TimeoutSeconds}},
			}
		},
	},
}

func isCursor(p Object) bool {
	return p.has("cursor_version") || cursorCanAsk(p)
}

func cursorCanAsk(p Object) bool {
	return wordlist.Has("beforeShellExecution beforeMCPExecution", p.Text("hook_event_name"))
}

func observeCursor(payload Object, call *guard.Call, _ *Setup) {
	call.CannotAsk = !cursorCanAsk(payload)
}

func replyCursor(payload Object, d *guard.Decision) []byte {
	decision, text := word(d, cursorCanAsk(payload), false)
	if decision == "" {
		return nil
	}
	return encoded(fields{"permission": decision, "user_message": text, "agent_message": text})
}
