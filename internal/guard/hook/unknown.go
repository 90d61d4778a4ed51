package hook

import "github.com/bashrisk/bashrisk/internal/guard"

// unknown is whoever sends a command in a shape that no agent here has. It is answered as most agents can be stopped.
var unknown = Agent{Name: "unknown", read: readCall, observe: cannotAsk, Reply: replyReason, stopsByExit: true}

// isUnknown reports whether a payload is not in Claude Code's shape, and yet carries a command.
func isUnknown(p Object) bool {
	event := eventOf(p)
	if p.has("tool_name") && p.has("tool_input") && isToolEvent(event) && event == p.Text("hook_event_name") && !namesProgram(p) {
		return false
	}
	_, err := readCall(p)
	return err == nil
}

// readUnknownShape looks for a command anywhere in a payload, unless its event is about something other than a call to come.
func readUnknownShape(call *guard.Call, payload Object) error {
	const others = "post after result completed end stop idle denied failure error notification prompt session subagent compact"
	if nameOf(eventOf(payload)).hasWord(others) {
		return ErrNotJudged
	}
	return readCommands(call, payload)
}
