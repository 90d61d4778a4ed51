package hook

import (
	"cmp"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/guard"
)

// What several agents have in common. None of these replies approves or rewrites a call, which could loosen the agent's own rules.

// isStamped reports whether a payload is Claude Code's with a time added.
func isStamped(p Object) bool {
	return p.has("timestamp") && wordlist.Has("PreToolUse PostToolUse PostToolUseFailure", p.Text("hook_event_name", "hookEventName"))
}

// isClaudesName reports whether a tool's name starts with a capital. Cursor's do too, and Copilot CLI's in a payload of Claude Code's.
func isClaudesName(tool string) bool { return tool >= "A" && tool < "[" }

// forEveryTool does not list the tools, so that one of an MCP server, or one that a release renames, is judged too.
func forEveryTool(hook Entry, events ...string) []EventEntry {
	entries := make([]EventEntry, len(events))
	for i, event := range events {
		entries[i] = EventEntry{event, Entry{Matcher: ".*", Hooks: []Entry{hook}}}
	}
	return entries
}

// askOrDeny answers in Claude Code's words.
func askOrDeny(_ Object, d *guard.Decision) []byte { return replyPreToolUse(word(d, true, false)) }

// afterSuffix follows the agent's name in the event that a plugin of ours sends when a call is over.
const afterSuffix = ".after"

// pluginOf returns the agent that a plugin of ours names.
func pluginOf(p Object) string { return strings.TrimSuffix(p.Text("hook_event_name"), afterSuffix) }

// replyPlugin answers a plugin of ours, which says whether it can ask.
func replyPlugin(payload Object, d *guard.Decision) []byte {
	decision, text := word(d, payload.isOn("can_ask"), false)
	return encoded(fields{"decision": cmp.Or(decision, "none"), "reason": text})
}

// replyReason is for an agent that stopsByExit.
func replyReason(_ Object, d *guard.Decision) []byte {
	_, text := word(d, false, false)
	return []byte(text)
}

// cannotAsk observes an agent whose hooks can only stop a call.
func cannotAsk(_ Object, call *guard.Call, _ *Setup) { call.CannotAsk = true }

// observePlugin goes by what a plugin of ours says.
func observePlugin(payload Object, call *guard.Call, _ *Setup) {
	call.CannotAsk = !payload.isOn("can_ask")
}

// readInTerminal is for an agent that runs its commands in one shell, which keeps the folder of the last cd.
func readInTerminal(payload Object) (*guard.Call, error) {
	call, err := readCall(payload)
	call.CwdIsGuessed = call.CwdIsGuessed || !call.FileTool && !call.CwdIsChosen
	return call, err
}
