package hook

import "github.com/bashrisk/bashrisk/internal/base/wordlist"

// VS Code runs the entries of Copilot CLI and Claude Code for every tool, and understands only Claude Code's reply.
var vsCode = Agent{Name: "vscode", recognises: isVSCode, read: readInTerminal, Reply: askOrDeny, passesForClaude: true}

// isVSCode tells it from Copilot CLI, which sends no id of a call.
func isVSCode(p Object) bool {
	const tools = "run_in_terminal send_to_terminal create_and_run_task create_file read_file grep_search " +
		"replace_string_in_file multi_replace_string_in_file insert_edit_into_file"
	tool := p.Text("tool_name")
	return tool == "run_in_terminal" ||
		isStamped(p) && (p.has("hookEventName") || p.has("tool_use_id") && !isClaudesName(tool) || wordlist.Has(tools, tool))
}
