package hook

// OpenHands reads a project's file of hooks in place of the user's.
var openHands = Agent{
	Name: "openhands", recognises: isOpenHands, read: readInTerminal, observe: cannotAsk, Reply: replyReason, stopsByExit: true,
	Setup: &Setup{
		Program: "openhands", InHome: ".openhands", UserFile: "hooks.json", ProjectFile: ".openhands/hooks.json", Lenient: true,
		ShellTool: "terminal", FileTools: []string{"file_editor"},
		Sample: `{"session_id":%s,"working_dir":%s,"event_type":"PreToolUse","tool_name":"terminal","tool_input":{"command":%s}}`,
		Entries: func(command string, forUser bool) []EventEntry {
			return forEveryTool(Entry{Type: "command", Command: guarded(command, forUser), Timeout: TimeoutSeconds}, "PreToolUse", "PostToolUse")
		},
	},
}

func isOpenHands(p Object) bool { return p.has("event_type") && p.has("tool_name") }
