package hook

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/host"
)

// Qwen Code has the tools of Gemini CLI, and the events and replies of Claude Code.
var qwen = Agent{
	Name: "qwen", recognises: isQwen, read: readQwen, observe: observeQwen, Reply: askOrDeny, passesForClaude: true,
	Setup: &Setup{
		Program: "qwen", InHome: ".qwen", Variable: "QWEN_HOME", UserFile: "settings.json", ProjectFile: ".qwen/settings.json",
		ShellTool: "run_shell_command", FileTools: []string{"write_file", "edit"},
		Sample: `{"session_id":%s,"cwd":%s,"hook_event_name":"PreToolUse","timestamp":"0","permission_mode":"default",` +
			`"tool_name":"run_shell_command","tool_input":{"command":%s}}`,
		Entries: func(command string, forUser bool) []EventEntry {
			// Older releases count milliseconds, and newer ones take a number of this size for such.
			hook := Entry{Name: "bashrisk", Type: "command", Command: guarded(command, forUser), Timeout: 1000 * TimeoutSeconds}
			return forEveryTool(hook, "PreToolUse", "PostToolUse", "PostToolUseFailure")
		},
		Added:    AddedFolders{Option: "--include-directories", TakesMany: true, Table: "context", Key: "includeDirectories"},
		Switches: []string{"trustedFolders.json", ".env"}, ProjectSwitches: []string{".qwen/.env"},
		Reminder: "Qwen Code reads its hooks when it starts.",
	},
}

func isQwen(p Object) bool {
	tool := p.Text("tool_name")
	hasMode := p.has("permission_mode") && !isClaudesName(tool)
	return isStamped(p) && (hasMode || p.has("tool_call_id") || wordlist.Has("run_shell_command write_file", tool))
}

// readQwen knows that its search, unlike Gemini CLI's, shows no lines around a match.
func readQwen(payload Object) (*guard.Call, error) {
	return readCall(withSearchDefault(payload, "context", encoded(0)))
}

// observeQwen knows that an ask is refused in a headless run, under ACP and in a subagent in the background.
func observeQwen(payload Object, call *guard.Call, s *Setup) {
	caller := host.Caller(s.Program)
	call.CannotAsk = caller.Arguments.Has("-p --prompt --acp --experimental-acp") || payload.has("agent_id") ||
		slices.ContainsFunc(caller.Arguments, func(word string) bool { return strings.Contains(word, "qwen") }) && !caller.HasTerminal()
}
