// Package hook reads a coding agent's tool call, and answers in that agent's protocol.
// What is known of each agent, its protocol and where its settings lie, is in a file of its own.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

const (
	// MaxPayload is the largest call, in bytes. It has room for a file that a tool writes.
	MaxPayload = 32 << 20
	// Deadline lies well within the agents' own time limits, past which they run the call.
	Deadline = 4 * time.Second
)

// A Decider is a guard.Guard.
type Decider interface {
	Decide(context.Context, *guard.Call) guard.Decision
	Record(*guard.Call, *guard.Decision) error
	Ran(*guard.Call) error
	Settle(context.Context, *guard.Call) error
	// Policies returns those that hold for a call, and why one could not be read.
	Policies(*guard.Call) ([]config.Policy, error)
	// IsUnattended reports whether the policy leaves nobody to ask about a call, which may be nil.
	IsUnattended(*guard.Call) bool
}

// A Hook answers one call.
type Hook struct {
	Guard Decider
	// Agent is whose hook entry this is. Its protocol is used when the payload does not tell.
	Agent string
	// Entry is its command line, which tells it from others that get the same call.
	Entry string
	// HasOwnEntry reports whether an agent has a hook entry of its own, which will answer the same call.
	HasOwnEntry func(name string) bool
	// IsGuarded reports whether an agent's files, the user's and a project's, would have it call the hook.
	IsGuarded func(name, project string) bool
	// Misuse is what is wrong with the hook's command line.
	Misuse error
	// Unattended is set when nobody can be asked about a call that cannot be judged.
	Unattended bool
	Deadline   time.Duration
}

// An exchange is as much of a call as is known so far.
type exchange struct {
	from     *Agent
	payload  Object
	call     *guard.Call
	decision guard.Decision
	reply    []byte
}

// Answer always writes a reply that the agent can read, whatever goes wrong, or returns it as a Stop.
func (h *Hook) Answer(in io.Reader, out io.Writer) error {
	var latest atomic.Pointer[exchange]
	latest.Store(&exchange{from: AgentOf(nil, h.Agent)})
	// A look at the disk that runs out of time still leaves time to say so.
	ctx, cancel := context.WithTimeout(context.Background(), h.Deadline/2)
	defer cancel()
	err := within(h.Deadline, func() error { return h.decide(ctx, in, &latest) })
	x := *latest.Load()
	switch {
	case errors.Is(err, ErrNotJudged), isAfterCall(x.payload):
		x.decision, x.call = guard.Decision{Verdict: analyzer.Allow}, nil
	case err != nil:
		x.decision = guard.Failure(err)
		x.decision.CannotAsk = x.call != nil && (x.call.CannotAsk || x.call.MayDropAsks) ||
			x.payload.Text("permission_mode") == "bypassPermissions"
		var isUnattended atomic.Bool
		_ = within(h.Deadline/8, func() error { // a policy that cannot be read says nothing
			isUnattended.Store(h.Guard.IsUnattended(x.call))
			return nil
		})
		if h.Unattended || isUnattended.Load() {
			x.decision.Verdict = analyzer.Deny
		}
	}
	if err != nil {
		x.reply = x.from.Reply(x.payload, &x.decision)
	}
	err = x.from.send(x.reply, out)
	if x.call != nil && (!IsPermissionRequest(x.payload) || x.decision.Approved) {
		_ = within(h.Deadline/4, func() error { return h.Guard.Record(x.call, &x.decision) }) // the verdict stands without its record
	}
	return err
}

func (h *Hook) decide(ctx context.Context, in io.Reader, latest *atomic.Pointer[exchange]) error {
	payload, err := readPayload(in)
	from := AgentOf(payload, h.Agent)
	latest.Store(&exchange{from: from, payload: payload})
	if err != nil {
		return err
	}
	if eventOf(payload) == settingsChange {
		latest.Store(h.judgeSettingsChange(payload))
		return nil
	}
	call, err := from.Read(payload)
	err = h.readNamed(call, payload, err)
	call.Entry = h.Entry + " " + eventOf(payload)
	if isAfterCall(payload) {
		if err == nil && provesApproval(from, payload) {
			_ = h.Guard.Ran(call) // if that is forgotten, the person is asked again
		}
		if err == nil && !call.InBackground {
			_ = h.Guard.Settle(ctx, call) // without that, undo finds out by comparing
		}
		return ErrNotJudged
	}
	if h.Agent == "claude" && from.RunsClaudeHooks && h.HasOwnEntry(from.Name) {
		return ErrNotJudged
	}
	latest.Store(&exchange{from: from, payload: payload, call: call})
	if err != nil {
		return err
	}
	from.Setup.addFolders(call)
	decision := h.Guard.Decide(ctx, call)
	if h.Misuse != nil && decision.Verdict != analyzer.Deny { // a wrong flag must not turn a deny into an ask
		return fmt.Errorf("the hook is set up wrongly: %w", h.Misuse)
	}
	latest.Store(&exchange{from, payload, call, decision, from.Reply(payload, &decision)})
	return nil
}

func readPayload(in io.Reader) (Object, error) {
	data, err := textfile.Read(in, MaxPayload)
	if err != nil {
		return nil, fmt.Errorf("the payload cannot be read: %w", err)
	}
	var payload Object
	if err := json.Unmarshal(data, &payload); err != nil {
		if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
			return nil, errors.New("the payload is not a JSON object")
		}
		return Object(jsonl.LeadingFields(data)), fmt.Errorf("the payload is not valid JSON: %w", err)
	}
	return payload, nil
}
