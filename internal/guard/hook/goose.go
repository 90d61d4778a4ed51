package hook

// Goose takes hooks only from a plugin, which is a folder with a manifest.
var goose = Agent{
	Name: "goose", recognises: isGoose, read: readCall, observe: cannotAsk, Reply: replyReason, stopsByExit: true,
	Setup: &Setup{
		// Its command has the name of a common tool for databases, so only its settings show that it is there.
		InHome: ".agents/plugins/bashrisk", Signs: []string{".config/goose"},
		Template: "goose.json", UserFile: "hooks/hooks.json", ProjectFile: ".agents/plugins/bashrisk/hooks/hooks.json",
		Beside: []FixedFile{
			{"../plugin.json", `{"name": "bashrisk", "version": "1.0.0", "description": "Shows each tool call to bashrisk"}` + "\n"},
		},
		Sample: `{"session_id":%s,"working_dir":%s,"event":"PreToolUse","tool_name":"shell","tool_input":{"command":%s}}`,
	},
}

func isGoose(p Object) bool {
	return p.has("event") && p.has("tool_name") && (p.has("working_dir") || p.has("matcher_context"))
}
