package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/guard"
)

// ErrNotJudged marks a tool or an event that is none of the guard's business.
var ErrNotJudged = errors.New("the call is not one that is judged")

// inputFields are the agents' names for a tool's input.
var inputFields = []string{"tool_input", "toolArgs", "args"}

func eventOf(payload Object) string {
	return payload.Text("hook_event_name", "hookEventName", "event", "event_type", "agent_action_name", "hookName")
}

func toolOf(payload Object) string { return payload.Text("tool_name", "toolName", "tool") }

// isToolEvent reports whether an event is known to have a tool's name and input at the top of its payload.
func isToolEvent(event string) bool {
	const events = "PreToolUse preToolUse PermissionRequest BeforeTool beforeMCPExecution opencode kilo pi " +
		"PostToolUse postToolUse PostToolUseFailure AfterTool afterMCPExecution"
	return event == "" || wordlist.Has(events, strings.TrimSuffix(event, afterSuffix))
}

// newCall reads who makes a call, and where.
func newCall(payload Object) *guard.Call {
	roots, _ := Field[[]string](payload, "workspace_roots", "workspaceRoots")
	call := &guard.Call{
		Session: payload.Text("conversation_id", "session_id", "sessionId", "sessionID", "trajectory_id", "taskId"),
		ID:      payload.Text("tool_use_id", "callID", "call_id", "tool_call_id"),
		Tool:    toolOf(payload),
		Cwd:     payload.Text("cwd", "working_dir"), Roots: roots, Scratch: payload.Text("scratchpad_dir"),
		Project:     cmp.Or(os.Getenv("GEMINI_PROJECT_DIR"), os.Getenv("FACTORY_PROJECT_DIR"), os.Getenv("CLAUDE_PROJECT_DIR")),
		NeedsPerson: payload.Text("permission_mode") == "plan", IsJudgedAgain: IsPermissionRequest(payload),
	}
	if len(roots) > 0 {
		call.Project = roots[0]
	}
	call.CwdIsGuessed = call.Cwd == ""
	call.Cwd = cmp.Or(call.Cwd, call.Project)
	return call
}

// commandBeside returns the command at the top of a payload, with its operands and folder; nil if there is none.
// One that lies deeper may be what has started an MCP server.
func commandBeside(payload Object) Object {
	if !namesProgram(payload) {
		return nil
	}
	beside := maps.Clone(payload)
	maps.DeleteFunc(beside, func(key string, _ json.RawMessage) bool {
		return !nameOf(key).is(commandFields + " " + programFields + " " + operandFields + " " + folderFields)
	})
	return beside
}

// readCall reads what the agents' payloads have in common.
func readCall(payload Object) (*guard.Call, error) {
	call, event := newCall(payload), eventOf(payload)
	input, bare := payload.Object(inputFields...), payload.Text(inputFields...)
	switch {
	case event == "beforeShellExecution" || event == "afterShellExecution":
		call.Tool = "Shell"
		return call, ReadTool(call, payload, "")
	case event == "beforeReadFile":
		call.Tool = "Read"
		return call, ReadTool(call, payload, "")
	case strings.HasSuffix(event, "MCPExecution"): // the command beside the input is the one that has started the server
		return call, readOtherTool(call, input)
	case isToolEvent(event) && call.Tool != "" && (input != nil || bare != ""):
		if err := ReadTool(call, input, bare); !errors.Is(err, ErrNotJudged) || commandBeside(payload) == nil {
			return call, err
		}
		return call, readCommands(call, commandBeside(payload))
	}
	err := readUnknownShape(call, payload)
	switch {
	case !errors.Is(err, ErrNotJudged) || !isToolEvent(event):
		return call, err
	case call.Tool == "":
		return call, errors.New("the payload names no tool")
	default:
		return call, ReadTool(call, nil, "")
	}
}
