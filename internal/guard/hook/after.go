package hook

import "strings"

// isAfterCall reports whether a payload tells of a call that is over. Copilot CLI names no event.
func isAfterCall(payload Object) bool {
	event := string(nameOf(eventOf(payload)))
	return strings.HasPrefix(event, "post_") || strings.HasPrefix(event, "after_") || strings.HasSuffix(eventOf(payload), afterSuffix) ||
		payload.has("toolResult")
}

// provesApproval reports whether such a call has run, and only because a person has answered any ask with yes.
// Cursor runs a call in spite of an ask in some modes, VS Code also reports one that was skipped, and Codex is never sent an ask.
func provesApproval(from *Agent, payload Object) bool {
	result := payload.Object("toolResult", "tool_result").Text("resultType", "result_type")
	return eventOf(payload) != "PostToolUseFailure" && from != &cursor && from != &vsCode && from != &codex &&
		(result == "" || result == "success") && !payload.Object("tool_response").has("error")
}
