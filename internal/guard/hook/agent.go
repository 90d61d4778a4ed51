package hook

import (
	"errors"
	"io"
	"slices"

	"github.com/bashrisk/bashrisk/internal/guard/permission"

	"github.com/bashrisk/bashrisk/internal/guard"
)

// An Agent is how one calls a hook, is answered, and is set up.
type Agent struct {
	Name string
	// recognises tells the agent by its payload.
	recognises func(Object) bool
	read       func(Object) (*guard.Call, error)
	// observe is nil, or adds what the payload does not tell of a call: how the agent runs, and its own rules.
	// Without those, no call is approved or rewritten.
	observe func(Object, *guard.Call, *Setup)
	// Reply returns one line of JSON, or nothing.
	Reply func(Object, *guard.Decision) []byte
	// RunsClaudeHooks is set when the entry for Claude Code gets its calls too.
	RunsClaudeHooks bool
	// passesForClaude is set when a payload of it can look like Claude Code's, so that only its entry tells.
	passesForClaude bool
	// stopsByExit is set when a reply is no JSON but the reason for a stop, which goes to stderr with the exit code 2.
	stopsByExit bool
	// Setup is nil if there is nothing to install.
	Setup *Setup
}

// Agents are in the order in which they are tried on a payload.
var Agents = []*Agent{
	&claude, &codex, &gemini, &cursor, &qwen, &vsCode, &copilot, &openCode, &pi,
	&cline, &droid, &crush, &kilo, &kiro, &windsurf, &goose, &openHands, &openAI,
}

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
	isClaudes := payload.has("tool_name") && payload.Text("hook_event_name") != "preToolUse"
	switch at := slices.Index(AgentNames(), entry); {
	case at >= 0 && Agents[at] != &claude && (!isClaudes || Agents[at].passesForClaude || Agents[at].stopsByExit):
		return Agents[at]
	case isUnknown(payload):
		return &unknown
	default:
		return &claude
	}
}

// A Stop is the reply to an agent that goes by the exit code. The program prints it on stderr, and exits with StopCode.
type Stop string

// StopCode blocks a call in nearly every agent.
const StopCode = 2

func (s Stop) Error() string { return string(s) }

func (a *Agent) send(reply []byte, out io.Writer) error {
	if a.stopsByExit && len(reply) > 0 {
		return Stop(reply)
	}
	_, err := out.Write(reply)
	return err
}

// Read returns as much of a call as a payload tells.
func (a *Agent) Read(payload Object) (*guard.Call, error) {
	call, err := a.read(payload)
	call.Agent, call.Rules = a.Name, func() permission.Set { return permission.Set{} }
	if a.observe != nil && (!errors.Is(err, ErrNotJudged) || call.OtherInput != nil) { // a policy may yet name that tool
		a.observe(payload, call, a.Setup)
	}
	return call, err
}
