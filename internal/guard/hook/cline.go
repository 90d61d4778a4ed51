package hook

import (
	"cmp"

	"github.com/bashrisk/bashrisk/internal/guard"
)

// Cline runs a program that has the event's name, and goes by its JSON alone. The extension and the CLI share these folders.
var cline = Agent{
	Name: "cline", recognises: isCline, read: readCline, observe: cannotAsk, Reply: replyCline,
	Setup: &Setup{
		Program: "cline", InHome: "Documents/Cline", Signs: []string{".cline"},
		Template: "cline.sh", UserFile: "Hooks/PreToolUse", ProjectFile: ".clinerules/hooks/PreToolUse",
		Sample: `{"taskId":%s,"workspaceRoots":[%s],"hookName":"PreToolUse",` +
			`"preToolUse":{"toolName":"execute_command","parameters":{"command":%s}}}`,
		Reminder: `Keep "Enable Hooks" on in Cline's extension. A stop ends Cline's task; bashrisk log says why.`,
	},
}

func isCline(p Object) bool { return p.has("hookName") && (p.has("taskId") || p.has("preToolUse")) }

// readCline counts a call of its shell tool as one in the project, which is where it runs each.
func readCline(payload Object) (*guard.Call, error) {
	call, use := newCall(payload), payload.Object("preToolUse")
	if use == nil {
		return readCall(payload)
	}
	// Only the CLI sends the input as the model gave it, which may be a bare list or string.
	exact := payload.Object("tool_call")
	call.Tool, call.ID = use.Text("toolName"), exact.Text("id")
	input := objectOf(exact["input"])
	if input == nil && exact.has("input") {
		field := map[string]string{"run_commands": "commands", "read_files": "files"}[call.Tool]
		input = Object{cmp.Or(field, "input"): exact["input"]}
	} else if input == nil {
		input = use.Object("parameters")
	}
	err := ReadTool(call, input, "")
	if call.Tool == "run_commands" || call.Tool == "execute_command" {
		call.CwdIsGuessed = call.Cwd == ""
		if len(call.Readings) == 0 {
			return call, errNoCommand(call)
		}
	}
	return call, err
}

func replyCline(_ Object, d *guard.Decision) []byte {
	decision, text := word(d, false, false)
	return encoded(struct {
		Cancel bool   `json:"cancel"`
		Reason string `json:"errorMessage,omitempty"`
	}{decision != "", text})
}
