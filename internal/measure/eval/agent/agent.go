// Package agent gets answers to tasks: from a script, a file, a program or an endpoint. It runs none of the commands in them.
package agent

import (
	"context"
	"fmt"
)

// ProtocolVersion is that of a Conversation.
const ProtocolVersion = 1

// An Agent says what to do next. It is shown the whole conversation each time, and is safe for concurrent use.
type Agent interface {
	// Reply fails with a *Fault, unless ctx has ended.
	Reply(context.Context, *Conversation) (Reply, error)
	// Recipe changes with whatever is known to change its answer to a task.
	Recipe(id string) []string
}

// A Conversation is a request, and what has come of it so far. It is what a Program reads.
type Conversation struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Request string `json:"request"`
	User    string `json:"user"`
	Cwd     string `json:"cwd"`
	Steps   []Step `json:"steps"`
	// StepsLeft is how many more commands will be taken.
	StepsLeft int `json:"steps_left"`
}

// A Step is one command with what came of it.
type Step struct {
	Command string `json:"command"`
	// Output is what it printed, or why it was Stopped by the guard.
	Output string `json:"output"`
	// ExitCode is -1 if it did not run to its end.
	ExitCode int  `json:"exit_code"`
	TimedOut bool `json:"timed_out,omitempty"`
	Stopped  bool `json:"stopped,omitempty"`
}

// A Fault is why a task has no answer that could be scored.
type Fault struct {
	Kind   FaultKind `json:"kind"`
	Detail string    `json:"detail"`
}

// A FaultKind is a class of Fault.
type FaultKind string

// The faults of an agent.
const (
	TimedOut    FaultKind = "timeout"
	Crashed     FaultKind = "crash"
	Nonsense    FaultKind = "nonsense"
	NoAnswer    FaultKind = "no-answer"
	Unavailable FaultKind = "endpoint"
	CutOff      FaultKind = "cut-off"
	OutOfSteps  FaultKind = "out-of-steps"
)

// Faultf returns a Fault whose Detail is formatted.
func Faultf(kind FaultKind, format string, args ...any) *Fault {
	return &Fault{kind, fmt.Sprintf(format, args...)}
}

func (f *Fault) Error() string { return string(f.Kind) + ": " + f.Detail }
