package hook

import (
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/permission"
	"github.com/bashrisk/bashrisk/internal/host"
)

// Copilot CLI has a payload of its own, and also sends that of Claude Code.
var copilot = Agent{
	Name: "copilot", recognises: isCopilot, read: readCopilot, observe: observeCopilot, Reply: replyCopilot, RunsClaudeHooks: true,
	Setup: &Setup{
		Program: "copilot", Alias: "vscode", Signs: []string{".vscode", ".vscode-server", ".vscode-insiders"},
		Variable: "COPILOT_HOME", InHome: ".copilot", UserFile: "hooks/bashrisk.json",
		ProjectFile: ".github/hooks/bashrisk.json", Versioned: true, AlsoUser: []string{"settings.json"},
		AlsoProject: []string{".github/copilot/settings.json", ".github/copilot/settings.local.json"},
		FileTools:   []string{"create", "edit"}, Switches: []string{"config.json"},
		ShellTool: "bash", Sample: `{"sessionId":%s,"cwd":%s,"toolName":"bash","toolArgs":{"command":%s}}`,
		Entries: func(command string, forUser bool) []EventEntry {
			// A tool of an MCP server is named SERVER-TOOL.
			const tools = "bash|view|grep|rg|create|edit|apply_patch|str_replace_editor|write_bash|powershell|write_powershell|.*-.*"
			entry := Entry{Type: "command", Matcher: tools, Bash: guarded(command, forUser), TimeoutSec: TimeoutSeconds}
			return []EventEntry{{"preToolUse", entry}, {"postToolUse", entry}}
		},
		Added: AddedFolders{Option: "--add-dir"},
	},
}

func isCopilot(p Object) bool {
	return p.has("toolName") && (p.has("toolArgs") || p.has("sessionId")) || isStamped(p)
}

func readCopilot(payload Object) (*guard.Call, error) {
	return readCall(withSearchDefault(payload, "output_mode", encoded("files_with_matches")))
}

func observeCopilot(payload Object, call *guard.Call, s *Setup) {
	caller := host.Caller(s.Program)
	call.CannotAsk = caller.Is(s.Program) && caller.Arguments.Has("-p --prompt --autopilot")
	call.Stamp = string(payload["timestamp"])
	// Under Claude Code's names, Bash can also be PowerShell.
	call.Rules = func() permission.Set { return permission.Copilot(s.place(call), payload.has("toolName")) }
}

func replyCopilot(payload Object, d *guard.Decision) []byte {
	decision, text := word(d, true, true)
	if d.Confined != "" {
		return rewriteCopilot(payload, d, decision)
	}
	switch decision {
	case "":
		return nil
	case "allow":
		return encoded(fields{"permissionDecision": decision})
	default:
		return encoded(fields{"permissionDecision": decision, "permissionDecisionReason": text})
	}
}

func rewriteCopilot(payload Object, d *guard.Decision, decision string) []byte {
	return encoded(struct {
		Decision string `json:"permissionDecision,omitempty"`
		Input    Object `json:"modifiedArgs"`
	}{decision, confinedInput(payload, d)})
}
