package hook

import "github.com/bashrisk/bashrisk/internal/base/wordlist"

// Kiro reads a folder of hooks from IDE 1.0 and CLI 3.0. Earlier releases of the CLI send the same calls, from an agent's own settings.
var kiro = Agent{
	Name: "kiro", recognises: isKiro, read: readCall, observe: cannotAsk, Reply: replyReason, stopsByExit: true,
	Setup: &Setup{
		Program: "kiro-cli", InHome: ".kiro", Template: "kiro.json", UserFile: "hooks/bashrisk.json", ProjectFile: ".kiro/hooks/bashrisk.json",
		Sample:   `{"session_id":%s,"cwd":%s,"hook_event_name":"preToolUse","tool_name":"execute_bash","tool_input":{"command":%s}}`,
		Reminder: "Kiro reads this file from IDE 1.0 and CLI 3.0.",
	},
}

// isKiro tells it from Cursor, which spells the events alike, by its names for tools.
func isKiro(p Object) bool {
	event, tool := p.Text("hook_event_name"), p.Text("tool_name")
	return wordlist.Has("preToolUse postToolUse", event) && tool != "" && !isClaudesName(tool) ||
		event != "" && wordlist.Has("execute_bash execute_pwsh fs_read fs_write fs_append", tool)
}
