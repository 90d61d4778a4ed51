package audit

import (
	"cmp"
	"errors"

	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

// A request is a call in a history, whether or not it ran.
type request struct {
	guard.Call
	// isLogged is set when it comes from the decision log.
	isLogged bool
	// message is the id of the model's answer that holds it, where a transcript has one.
	message string
}

// A transcript collects the calls of one file, whichever format it has.
type transcript struct {
	calls []request
	// unread has the ids of the calls whose input cannot be read, or that the log has only in part.
	unread []callID
	codex  rollout
	// unprompted has the logged calls for which no prompt has been logged yet, and whether the agent gave them an id.
	unprompted map[twin]bool
}

// readTool returns a tool's call, and whether it is one that the hook judges.
// One in JavaScript has no id, and if it cannot be read it shows by its item.
func (t *transcript) readTool(call guard.Call, input hook.Object, bare string) (request, bool) {
	err := hook.ReadTool(&call, input, bare)
	if err != nil && !errors.Is(err, hook.ErrNotJudged) && call.ID != "" {
		t.unread = append(t.unread, callID{call.Session, call.ID})
	}
	return request{Call: call}, err == nil && len(call.Readings) > 0
}

func (t *transcript) read(line hook.Object) {
	switch {
	case line["payload"] != nil:
		t.readCodex(line)
	case line["message"] != nil:
		message := line.Object("message")
		blocks, _ := hook.Field[[]hook.Object](message, "content")
		for _, block := range blocks {
			if block.Text("type") != "tool_use" {
				continue
			}
			use := guard.Call{ID: block.Text("id"), Tool: block.Text("name"), Session: line.Text("sessionId"), Cwd: line.Text("cwd")}
			if call, ok := t.readTool(use, block.Object("input"), ""); ok {
				call.message = message.Text("id")
				t.calls = append(t.calls, call)
			}
		}
	case line.Text("command") != "":
		t.readLine(line)
	}
}

// batchLine takes the place of the agent for a call that has the context of check --batch.
const batchLine = "batch"

// readLine reads one of the decision log, or of a batch.
func (t *transcript) readLine(line hook.Object) {
	is := func(name string) bool {
		set, _ := hook.Field[bool](line, name)
		return set
	}
	call := guard.Call{ID: line.Text("call"), Cwd: line.Text("cwd"), Readings: []string{line.Text("command")}, FileTool: is("file_tool")}
	switch {
	case is("truncated"):
		t.unread = append(t.unread, callID{line.Text("session"), call.ID})
	case line["digest"] == nil:
		call.Agent, call.Project = batchLine, line.Text("workspace")
		t.calls = append(t.calls, request{Call: call})
	default:
		call.Tool, call.Session, call.Workspace = line.Text("tool"), line.Text("session"), line.Text("workspace")
		if !t.repeats(&call, is("prompt"), is("approved")) {
			t.calls = append(t.calls, request{Call: call, isLogged: true})
		}
	}
}

// repeats reports whether a line of the log approves the agent's prompt for a call that has a line already.
// Earlier releases did not mark such a line, which then shows by lacking the id that the first one has.
func (t *transcript) repeats(call *guard.Call, isPrompt, isApproved bool) bool {
	key := twin{session: cmp.Or(call.Session, call.Cwd), command: call.Readings[0]}
	if hadID, isWaiting := t.unprompted[key]; isWaiting && (isPrompt || isApproved && hadID && call.ID == "") {
		delete(t.unprompted, key)
		return true
	}
	if t.unprompted == nil {
		t.unprompted = map[twin]bool{}
	}
	if !isPrompt {
		t.unprompted[key] = call.ID != ""
	}
	return false
}
