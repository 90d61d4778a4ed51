package hook

import (
	"os"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/permission"
	"github.com/bashrisk/bashrisk/internal/host"
)

// Gemini CLI cannot be told to approve a call.
var gemini = Agent{
	Name: "gemini", recognises: isGemini, read: readCall, observe: observeGemini, Reply: replyGemini,
	Setup: &Setup{
		Program: "gemini", InHome: ".gemini", Variable: "GEMINI_CLI_HOME", InVariable: ".gemini",
		UserFile: "settings.json", ProjectFile: ".gemini/settings.json",
		ShellTool: "run_shell_command", FileTools: []string{"write_file", "replace"},
		Switches: []string{"trustedFolders.json", ".env"}, ProjectSwitches: []string{".gemini/.env"},
		Sample: `{"session_id":%s,"cwd":%s,"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":%s}}`,
		Entries: func(command string, forUser bool) []EventEntry {
			hook := Entry{Name: "bashrisk", Type: "command", Command: guarded(command, forUser), Timeout: 1000 * TimeoutSeconds}
			const tools = "^(run_shell_command|read_file|read_many_files|grep_search|write_file|replace|mcp_.*|.*__.*)$"
			entry := Entry{Matcher: tools, Hooks: []Entry{hook}}
			return []EventEntry{{"BeforeTool", entry}, {"AfterTool", entry}}
		},
		Added: AddedFolders{Option: "--include-directories", TakesMany: true, Table: "context", Key: "includeDirectories"},
	},
}

func isGemini(p Object) bool { return wordlist.Has("BeforeTool AfterTool", p.Text("hook_event_name")) }

// observeGemini knows that a headless run would wait for ever for the answer to an ask. Only its process tells that it is one.
func observeGemini(_ Object, call *guard.Call, s *Setup) {
	caller := host.Caller(s.Program)
	call.CannotAsk = caller.Arguments == nil || caller.Is(s.Program) &&
		(caller.Arguments.Has("-p --prompt") || !caller.HasTerminal() || os.Getenv("CI") == "true" || os.Getenv("GITHUB_ACTIONS") == "true")
	call.Rules = func() permission.Set { return permission.Gemini(s.place(call), call.Tool) }
}

func replyGemini(payload Object, d *guard.Decision) []byte {
	if d.Confined != "" {
		return rewriteGemini(payload, d)
	}
	switch decision, text := word(d, true, false); decision {
	case "":
		return encoded(fields{})
	case "ask":
		return encoded(fields{"decision": decision, "systemMessage": text})
	default:
		return encoded(fields{"decision": decision, "reason": text})
	}
}

func rewriteGemini(payload Object, d *guard.Decision) []byte {
	type output struct {
		Event string `json:"hookEventName"`
		Input Object `json:"tool_input"`
	}
	return encoded(map[string]output{"hookSpecificOutput": {"BeforeTool", confinedInput(payload, d)}})
}
