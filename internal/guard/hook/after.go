package hook

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// isAfterCall reports whether a payload tells of a call that is over. Copilot CLI names no event.
func isAfterCall(payload Object) bool {
	const events = "PostToolUse PostToolUseFailure AfterTool postToolUse afterShellExecution"
	return wordlist.Has(events, payload.Text("hook_event_name")) || payload.has("toolResult") ||
		strings.HasSuffix(payload.Text("hook_event_name"), afterSuffix)
}

// provesApproval reports whether such a call has run, and only because a person has answered any ask with yes.
// Cursor runs a call in spite of an ask in some modes, and Codex is never sent one.
func provesApproval(from *Agent, payload Object) bool {
	result := payload.Object("toolResult", "tool_result").Text("resultType", "result_type")
	return payload.Text("hook_event_name") != "PostToolUseFailure" && from != &cursor && from != &codex &&
		(result == "" || result == "success") && !payload.Object("tool_response").has("error")
}
