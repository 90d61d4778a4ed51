package hook

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const droidShell = "Execute"

// Droid has the events and replies of Claude Code, and tools of its own. It is never sent an ask:
// with --skip-permissions-unsafe it runs the call all the same, and its payload does not show that mode.
var droid = Agent{
	Name: "droid", recognises: isDroid, read: readCall, observe: cannotAsk, Reply: askOrDeny, passesForClaude: true,
	Setup: &Setup{
		Program: "droid", InHome: ".factory", Variable: "FACTORY_HOME_OVERRIDE", InVariable: ".factory",
		UserFile: "hooks.json", ProjectFile: ".factory/hooks.json", Unwrapped: true,
		AlsoUser: []string{"settings.json"}, AlsoProject: []string{".factory/settings.json"},
		ShellTool: droidShell, FileTools: []string{"Create", "Edit", "ApplyPatch"},
		Sample: `{"session_id":%s,"cwd":%s,"hook_event_name":"PreToolUse","tool_name":"Execute","tool_input":{"command":%s}}`,
		Entries: func(command string, forUser bool) []EventEntry {
			return forEveryTool(Entry{Type: "command", Command: guarded(command, forUser), Timeout: TimeoutSeconds}, "PreToolUse", "PostToolUse")
		},
		Reminder: "Droid reads its hooks when it starts.",
	},
}

func isDroid(p Object) bool {
	return p.has("hook_event_name") && (wordlist.Has("Execute Create ApplyPatch", p.Text("tool_name")) ||
		wordlist.Has("off spec auto-low auto-medium auto-high", p.Text("permission_mode")) ||
		strings.Contains(p.Text("transcript_path"), "/.factory/"))
}
