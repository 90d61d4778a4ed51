package audit

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/codemode"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

// Codex writes up to two lines for a call: the model's request, and in newer files an item once the call has run. Neither is enough.
// A call that was blocked has no item, and one that the model's JavaScript computes has no request that can be read.
// So each request counts, and each item that answers none.

// A rollout is what has been read of a transcript of Codex.
type rollout struct {
	session, cwd string
	// byID and byAct have the requests that no item has answered yet, as places among the transcript's calls.
	byID  map[string]int
	byAct map[string][]int
	// inScript has what the latest JavaScript of each call_id was seen to request.
	inScript map[string][]string
}

func (t *transcript) readCodex(line hook.Object) {
	c, payload := &t.codex, line.Object("payload")
	if c.byID == nil {
		c.byID, c.byAct, c.inScript = map[string]int{}, map[string][]int{}, map[string][]string{}
	}
	if c.cwd = cmp.Or(payload.Text("cwd"), c.cwd); line.Text("type") == "session_meta" {
		c.session = payload.Text("session_id", "id")
	}
	id, tool := payload.Text("call_id"), payload.Text("name")
	switch payload.Text("type") {
	case "function_call":
		t.request(id, tool, payload.Object("arguments"), "")
	case "local_shell_call":
		t.request(id, "local_shell", payload.Object("action"), "")
	case "custom_tool_call":
		if tool != "exec" {
			t.request(id, tool, nil, payload.Text("input"))
			return
		}
		c.inScript[id] = []string{}
		calls, _ := codemode.Calls(payload.Text("input")) // the others show by their items
		for _, call := range calls {
			c.inScript[id] = append(c.inScript[id], t.request("", call.Tool, call.Input, call.Bare))
		}
	case "custom_tool_call_output":
		t.readBlocked(id, payload)
	case "item_completed":
		t.readItem(payload.Object("item"))
	}
}

func (c *rollout) call(id, tool string) guard.Call {
	return guard.Call{ID: id, Tool: tool, Session: c.session, Cwd: c.cwd, Project: c.cwd}
}

// request adds one, and returns its act; "" if the hook would not judge it.
func (t *transcript) request(id, tool string, input hook.Object, bare string) string {
	call, ok := t.readTool(t.codex.call(id, tool), input, bare)
	if !ok {
		return ""
	}
	if argv, _ := hook.Field[[]string](input, "command"); len(argv) > 0 {
		call.Readings[0] = scriptOf(argv)
	}
	act := actOf(call.Readings[0])
	if t.codex.byAct[act] = append(t.codex.byAct[act], len(t.calls)); id != "" {
		t.codex.byID[id] = len(t.calls)
	}
	t.calls = append(t.calls, call)
	return act
}

// scriptOf returns the command in the words with which Codex starts a shell, since that is what a hook is given.
func scriptOf(argv []string) string {
	if len(argv) == 3 && wordlist.Has("bash zsh sh dash", path.Base(argv[0])) && wordlist.Has("-c -lc", argv[1]) {
		return argv[2]
	}
	return quote.Command(argv...)
}

// actOf returns what a request and its item have in common: the command, or the names of a patch's files.
// Codex applies a patch that is given to the shell by itself, and records that as a change of files.
func actOf(command string) string {
	var names []string
	for line := range strings.Lines(command) {
		if header, file, found := strings.Cut(strings.TrimSpace(line), " File: "); found && strings.HasPrefix(header, "*** ") {
			names = append(names, path.Base(file))
		}
	}
	if len(names) == 0 || !strings.Contains(command, "apply_patch") && !strings.Contains(command, "applypatch") {
		return command
	}
	slices.Sort(names)
	return "\x00" + strings.Join(slices.Compact(names), "\x00")
}

func (t *transcript) readItem(item hook.Object) {
	c := &t.codex
	call := c.call(item.Text("id"), "shell")
	switch argv, _ := hook.Field[[]string](item, "command"); {
	case item.Text("type") == "CommandExecution" && len(argv) > 0:
		call.Readings = []string{scriptOf(argv)}
		if address, err := url.Parse(item.Text("cwd")); err == nil {
			call.Cwd = cmp.Or(address.Path, call.Cwd)
		}
	case item.Text("type") == "FileChange" && len(item.Object("changes")) > 0:
		call.Tool, call.FileTool, call.Readings = "apply_patch", true, []string{guard.Patch(patchOf(item.Object("changes")))}
	default:
		return
	}
	act := actOf(call.Readings[0])
	at, isRequested := c.byID[call.ID]
	if waiting := c.byAct[act]; !isRequested && len(waiting) > 0 {
		at, isRequested = waiting[len(waiting)-1], true
	}
	if !isRequested {
		t.calls = append(t.calls, request{Call: call})
		return
	}
	asked := &t.calls[at]
	act = actOf(asked.Readings[0])
	c.byAct[act] = slices.DeleteFunc(c.byAct[act], func(other int) bool { return other == at })
	// The log has the item's id for a call from JavaScript, and the item knows a folder that was computed.
	if asked.ID = cmp.Or(asked.ID, call.ID); !call.FileTool {
		asked.Cwd = call.Cwd
	}
}

// patchOf returns the headers of the patch that makes some changes.
func patchOf(changes hook.Object) string {
	lines := []string{"*** Begin Patch"}
	for _, file := range slices.Sorted(maps.Keys(changes)) {
		change := changes.Object(file)
		verb := cmp.Or(map[string]string{"add": "Add", "delete": "Delete"}[change.Text("type")], "Update")
		lines = append(lines, "*** "+verb+" File: "+file)
		if moved := change.Text("move_path"); moved != "" {
			lines = append(lines, "*** Move to: "+moved)
		}
	}
	return strings.Join(append(lines, "*** End Patch"), "\n")
}

// readBlocked adds the call for which a hook has ended some JavaScript, unless the code spells it out. Codex quotes it in the error.
func (t *transcript) readBlocked(id string, output hook.Object) {
	spelledOut, isScript := t.codex.inScript[id]
	if delete(t.codex.inScript, id); !isScript {
		return
	}
	parts, _ := hook.Field[[]hook.Object](output, "output")
	for _, part := range append(parts, output) {
		_, message, _ := strings.Cut(part.Text("text", "output"), "Script error:\nCommand blocked by PreToolUse hook: ")
		_, command, found := strings.Cut(message, ". Command: ")
		tool, reading := "shell", command
		if strings.HasPrefix(command, "*** Begin Patch") {
			tool, reading = "apply_patch", guard.Patch(command)
		}
		if found && !slices.Contains(spelledOut, actOf(reading)) {
			t.request("", tool, nil, command)
		}
	}
}
