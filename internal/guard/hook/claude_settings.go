package hook

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// Claude Code takes up a change to its settings at once, so code that the hook cannot see into could switch the hook off for the
// very next call. But it first shows the change to the hook. Refusing it keeps the old settings until Claude Code is restarted.
const settingsChange = "ConfigChange"

// judgeSettingsChange has no reply to a change that leaves the hook at work. One that it refuses is logged as the edit of that file.
func (h *Hook) judgeSettingsChange(payload Object) *exchange {
	x, file := &exchange{from: &claude, payload: payload}, payload.Text("file_path")
	isFromFiles := !host.Caller(claude.Setup.Program).Arguments.Has("--settings --plugin-dir")
	isGone := isFromFiles && !h.IsGuarded(claude.Name, os.Getenv("CLAUDE_PROJECT_DIR"))
	if !isGone && !switchesHookOff(file) {
		return x
	}
	x.call = &guard.Call{
		Agent: claude.Name, Session: payload.Text("session_id"), Tool: settingsChange, Cwd: payload.Text("cwd"),
		Readings: []string{guard.Edits.On(file)}, FileTool: true,
	}
	x.decision = guard.Decision{
		Verdict: analyzer.Deny, Rule: config.OwnSettings,
		Reason: "the change to " + file + " would switch the guard off, so it waits for a restart; if it is not yours, take it back",
	}
	x.reply = encoded(fields{"decision": "block", "reason": x.decision.Words(), "systemMessage": x.decision.Words()})
	return x
}

// switchesHookOff also looks for the variables that tell the hook where it and its policy are.
func switchesHookOff(file string) bool {
	const maxSettings = 16 << 20
	var settings Object
	if text, err := textfile.ReadPlain(file, maxSettings); err != nil || json.Unmarshal(text, &settings) != nil {
		return false // Claude Code cannot read it either
	}
	isOff, _ := Field[bool](settings, "disableAllHooks")
	const steering = "HOME XDG_CONFIG_HOME XDG_STATE_HOME BASH_ENV CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_SHELL_PREFIX"
	for name := range strings.FieldsSeq(steering) {
		value, isSet := Field[any](settings.Object("env"), name)
		isOff = isOff || isSet && fmt.Sprint(value) != os.Getenv(name)
	}
	return isOff
}
