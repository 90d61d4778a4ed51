package hook

// Crush has one event, and runs no hook for the calls of a subagent.
var crush = Agent{
	Name: "crush", recognises: isCrush, read: readCall, observe: cannotAsk, Reply: replyReason, stopsByExit: true,
	Setup: &Setup{
		Program: "crush", InHome: ".config/crush", Variable: "XDG_CONFIG_HOME", InVariable: "crush",
		UserFile: "crush.json", ProjectFile: "crush.json", AlsoProject: []string{".crush.json"},
		ShellTool: "bash", FileTools: []string{"write", "edit", "multiedit"},
		Sample: `{"session_id":%s,"cwd":%s,"event":"PreToolUse","tool_name":"bash","tool_input":{"command":%s}}`,
		Entries: func(command string, forUser bool) []EventEntry {
			return []EventEntry{{"PreToolUse", Entry{Name: "bashrisk", Command: guarded(command, forUser), Timeout: TimeoutSeconds}}}
		},
	},
}

func isCrush(p Object) bool {
	return p.Text("event") == "PreToolUse" && p.has("tool_name") && !isGoose(p)
}
