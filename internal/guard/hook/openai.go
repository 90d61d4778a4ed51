package hook

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/permission"
)

// The Responses API of OpenAI has no settings: the caller's own program sends its items.
var openAI = Agent{Name: "openai", recognises: isOpenAI, read: readOpenAI, observe: observeOpenAI, Reply: replyOpenAI}

func isOpenAI(p Object) bool {
	return strings.HasSuffix(p.Text("type"), "_call") && !p.has("tool_name")
}

func observeOpenAI(_ Object, call *guard.Call, _ *Setup) { call.Rules = permission.Free }

// readOpenAI reads an output item of the Responses API.
func readOpenAI(item Object) (*guard.Call, error) {
	call := &guard.Call{Tool: item.Text("type"), ID: item.Text("call_id"), Session: item.Text("session_id"), Cwd: item.Text("cwd")}
	action := item.Object("action")
	switch call.Tool {
	case "local_shell_call":
		call.Tool = "local_shell"
		call.Env = variablesIn(action.Object("env"))
		err := ReadTool(call, action, "")
		if user := action.Text("user"); user != "" {
			for i, reading := range call.Readings {
				call.Readings[i] = quote.Command("sudo", "-E", "-u", user) + " " + reading
			}
		}
		return call, err
	case "shell_call":
		commands, _ := Field[[]string](action, "commands")
		if len(commands) == 0 {
			return call, errors.New("the action holds no commands")
		}
		call.Readings = inOneShellOrApart(commands)
		return call, nil
	case "apply_patch_call":
		operation := item.Object("operation")
		actions := map[string]guard.FileAction{"create_file": guard.Writes, "update_file": guard.Edits, "delete_file": guard.Deletes}
		if fileAction, known := actions[operation.Text("type")]; known {
			return call, readFileTool(call, fileAction, operation)
		}
		return call, fmt.Errorf("the operation %q is not known", operation.Text("type"))
	case "function_call":
		call.Tool = item.Text("name")
		return call, ReadTool(call, item.Object("arguments"), "")
	case "custom_tool_call":
		call.Tool = item.Text("name")
		if code := item.Text("input"); call.Tool == "exec" && item.Object("input") == nil && callsTools(code) {
			return call, readJavaScript(call, code)
		}
		return call, ReadTool(call, item.Object("input"), item.Text("input"))
	case "":
		return call, errors.New("the item has no type")
	default:
		return call, readCommands(call, item)
	}
}

type openAIReply struct {
	Verdict  string `json:"verdict"`
	Approved bool   `json:"approved,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Item is what to give the model in place of running the call.
	Item any `json:"item,omitempty"`
}

func replyOpenAI(item Object, d *guard.Decision) []byte {
	if d.Verdict == analyzer.Allow {
		return encoded(openAIReply{Verdict: d.Verdict.String(), Approved: d.Approved})
	}
	message := d.Message()
	kind := item.Text("type")
	id := item.Text("call_id")
	answer := openAIReply{Verdict: d.Verdict.String(), Reason: message}
	type outcome struct {
		Type     string `json:"type"`
		ExitCode int    `json:"exit_code"`
	}
	type output struct {
		Stdout  string  `json:"stdout"`
		Stderr  string  `json:"stderr"`
		Outcome outcome `json:"outcome"`
	}
	switch kind {
	case "local_shell_call":
		result := encoded(map[string]string{"error": message})
		answer.Item = map[string]string{"type": kind + "_output", "id": id, "call_id": id, "output": strings.TrimSpace(string(result))}
	case "function_call", "custom_tool_call":
		answer.Item = map[string]string{"type": kind + "_output", "call_id": id, "output": message}
	case "apply_patch_call":
		answer.Item = map[string]string{"type": kind + "_output", "call_id": id, "status": "failed", "output": message}
	case "shell_call":
		answer.Item = struct {
			Type   string   `json:"type"`
			CallID string   `json:"call_id"`
			Output []output `json:"output"`
		}{kind + "_output", id, []output{{"", message, outcome{"exit", 1}}}}
	}
	return encoded(answer)
}
