package audit

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

// A transcript collects the calls of one file, whichever format it has.
type transcript struct {
	calls []guard.Call
	// executed are the commands that Codex says it ran. They stand for the requests that led to them.
	executed []guard.Call
	cwd      string
}

func (t *transcript) allCalls() []guard.Call {
	if len(t.executed) == 0 {
		return t.calls
	}
	return append(slices.DeleteFunc(t.calls, func(call guard.Call) bool { return !call.FileTool }), t.executed...)
}

func (t *transcript) use(into *[]guard.Call, call guard.Call, input hook.Object, bare string) {
	call.Cwd = cmp.Or(call.Cwd, t.cwd)
	if hook.ReadTool(&call, input, bare) == nil {
		*into = append(*into, call)
	}
}

func (t *transcript) read(line hook.Object) {
	switch {
	case line["payload"] != nil:
		t.readCodex(line.Object("payload"))
	case line["message"] != nil:
		blocks, _ := hook.Field[[]hook.Object](line.Object("message"), "content")
		for _, block := range blocks {
			if block.Text("type") == "tool_use" {
				t.use(&t.calls, guard.Call{ID: block.Text("id"), Tool: block.Text("name"), Cwd: line.Text("cwd")}, block.Object("input"), "")
			}
		}
	case line.Text("command") != "": // the decision log, or a line of a batch
		fileTool, _ := hook.Field[bool](line, "file_tool")
		if truncated, _ := hook.Field[bool](line, "truncated"); truncated {
			return
		}
		call := guard.Call{ID: line.Text("call"), Cwd: line.Text("cwd"), Readings: []string{line.Text("command")}, FileTool: fileTool}
		if line["digest"] == nil {
			call.Agent, call.Project = batchLine, line.Text("workspace")
		}
		t.calls = append(t.calls, call)
	}
}

// batchLine takes the place of the agent for a call that has the context of check --batch.
const batchLine = "batch"

func (t *transcript) readCodex(payload hook.Object) {
	t.cwd = cmp.Or(payload.Text("cwd"), t.cwd)
	call := guard.Call{ID: payload.Text("call_id"), Tool: payload.Text("name")}
	switch payload.Text("type") {
	case "function_call":
		t.use(&t.calls, call, payload.Object("arguments"), "")
	case "local_shell_call":
		call.Tool = "local_shell"
		t.use(&t.calls, call, payload.Object("action"), "")
	case "custom_tool_call":
		t.use(&t.calls, call, nil, payload.Text("input"))
	case "item_completed":
		if item := payload.Object("item"); item.Text("type") == "CommandExecution" {
			call = guard.Call{ID: item.Text("id"), Tool: "shell"}
			if address, err := url.Parse(item.Text("cwd")); err == nil {
				call.Cwd = address.Path
			}
			delete(item, "cwd")
			t.use(&t.executed, call, item, "")
		}
	}
}
