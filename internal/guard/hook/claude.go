package hook

import (
	"os"

	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/permission"
	"github.com/bashrisk/bashrisk/internal/host"
)

const claudeSample = `{"session_id":%s,"cwd":%s,"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%s}`

// Claude Code is whom a payload is from when no other agent knows it.
var claude = Agent{
	Name: "claude", read: readCall, observe: observeClaude, Reply: replyClaude,
	Setup: &Setup{
		Program: "claude", Variable: "CLAUDE_CONFIG_DIR", InHome: ".claude", UserFile: "settings.json",
		ProjectFile: ".claude/settings.json", AlsoUser: []string{"settings.local.json"}, AlsoProject: []string{".claude/settings.local.json"},
		ShellTool: "Bash", FileTools: []string{"Write", "Edit"}, Sample: claudeSample + "}",
		Entries: func(command string, forUser bool) []EventEntry {
			hook := Entry{Type: "command", Command: guarded(command, forUser), Timeout: TimeoutSeconds, OnFailure: "block"}
			after := hook
			after.OnFailure = ""
			const tools = "Bash|Monitor|Read|Grep|Write|Edit|MultiEdit|NotebookEdit"
			const otherTools = "^(PowerShell|mcp__.*)$"
			return []EventEntry{
				{"PreToolUse", Entry{Matcher: tools, Hooks: []Entry{hook}}}, {"PostToolUse", Entry{Matcher: tools, Hooks: []Entry{after}}},
				// Of its own, since the agents that borrow these entries take only a list of names for their own tools.
				{"PreToolUse", Entry{Matcher: otherTools, Hooks: []Entry{hook}}}, {"PostToolUse", Entry{Matcher: otherTools, Hooks: []Entry{after}}},
				{"PostToolUseFailure", Entry{Matcher: "Bash", Hooks: []Entry{after}}},
				{settingsChange, Entry{Matcher: "user_settings|project_settings|local_settings", Hooks: []Entry{after}}},
			}
		},
		Added:       AddedFolders{Option: "--add-dir", TakesMany: true, Table: "permissions", Key: "additionalDirectories"},
		Transcripts: []string{"projects"},
		Switches:    []string{"plugins/installed_plugins.json", "plugins/cache/*/bashrisk"},
	},
}

func observeClaude(payload Object, call *guard.Call, s *Setup) {
	mode := payload.Text("permission_mode")
	// A program that drives Claude Code can put its questions to a person.
	isAlone := os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" && !host.Caller(s.Program).Arguments.Has("--permission-prompt-tool")
	call.CannotAsk = mode == "dontAsk" || isAlone
	// While it plans, it still bypasses its prompts if it was started so.
	call.MayDropAsks = mode == "bypassPermissions" || mode == "plan"
	call.Rules = func() permission.Set { return permission.Claude(s.place(call), mode, IsPermissionRequest(payload)) }
}

func replyClaude(payload Object, d *guard.Decision) []byte {
	if IsPermissionRequest(payload) {
		return replyPermissionRequest(d)
	}
	var reply struct {
		Output struct {
			Event    string `json:"hookEventName"`
			Decision string `json:"permissionDecision,omitempty"`
			Reason   string `json:"permissionDecisionReason,omitempty"`
			Input    Object `json:"updatedInput,omitempty"`
			ForModel string `json:"additionalContext,omitempty"`
		} `json:"hookSpecificOutput"`
		ForPerson string `json:"systemMessage,omitempty"`
	}
	output := &reply.Output
	output.Event = "PreToolUse"
	switch output.Decision, output.Reason = word(d, true, true); {
	case d.Confined != "":
		output.Input = confinedInput(payload, d)
	case output.Decision == "":
		return nil
	case output.Decision == "ask":
		if output.ForModel = guard.StayPut; d.HidesReason || payload.Text("tool_name") == "Read" {
			reply.ForPerson = output.Reason
		}
	}
	return encoded(reply)
}

func replyPreToolUse(decision, text string) []byte {
	if decision == "" {
		return nil
	}
	return encoded(map[string]fields{
		"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": text},
	})
}

// IsPermissionRequest reports whether a call has been judged already, and a prompt for it is due.
func IsPermissionRequest(payload Object) bool {
	return payload.Text("hook_event_name") == "PermissionRequest"
}

// replyPermissionRequest answers when a prompt is due anyway, so an ask needs no word.
func replyPermissionRequest(d *guard.Decision) []byte {
	type output struct {
		Event    string `json:"hookEventName"`
		Decision fields `json:"decision"`
	}
	asked := *d
	asked.CannotAsk = false
	switch decision, text := word(&asked, true, true); decision {
	case "allow":
		return encoded(map[string]output{"hookSpecificOutput": {"PermissionRequest", fields{"behavior": decision}}})
	case "deny":
		return encoded(map[string]output{"hookSpecificOutput": {"PermissionRequest", fields{"behavior": decision, "message": text}}})
	default:
		return nil
	}
}
