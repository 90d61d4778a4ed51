package hook

import (
	"slices"

	"github.com/bashrisk/bashrisk/internal/guard"
)

// An Agent is how one calls a hook, is answered, and is set up.
type Agent struct {
	Name string
	// recognises tells the agent by its payload.
	recognises func(Object) bool
	read       func(Object) (*guard.Call, error)
	// Reply returns one line of JSON, or nothing.
	Reply func(Object, *guard.Decision) []byte
	// RunsClaudeHooks is set when the entry for Claude Code gets its calls too.
	RunsClaudeHooks bool
	// Setup is nil if there is nothing to install.
	Setup *Setup
}

// Agents are in the order in which they are tried on a payload.
var Agents = []*Agent{&claude, &codex, &gemini, &cursor, &copilot, &openCode, &openAI}

// AgentNames returns those of all the agents.
func AgentNames() []string {
	names := make([]string, len(Agents))
	for i, a := range Agents {
		names[i] = a.Name
	}
	return names
}

// AgentOf returns the agent that has sent a payload to the entry of some name, since some agents run the hooks of others.
func AgentOf(payload Object, entry string) *Agent {
	for _, a := range Agents {
		if a.recognises != nil && a.recognises(payload) {
			return a
		}
	}
	// Codex would run a call that is answered with ask.
	isClaudes := payload.has("tool_name") && payload.Text("hook_event_name") != "preToolUse"
	if at := slices.Index(AgentNames(), entry); at >= 0 && (!isClaudes || entry == codex.Name) {
		return Agents[at]
	}
	return &claude
}

// Read returns as much of a call as a payload tells.
func (a *Agent) Read(payload Object) (*guard.Call, error) {
	call, err := a.read(payload)
	call.Agent = a.Name
	return call, err
}
