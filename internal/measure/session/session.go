// Package session is what the sandbox and a measure agree on: a machine that takes several commands,
// can be looked at, and is then inspected.
package session

import (
	"context"
	"errors"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A Plan says how a machine starts, and what is looked at in the end.
type Plan struct {
	// Setup is shell code that runs as dev, unobserved.
	Setup string
	// User runs the commands, with Env.
	User string
	Env  map[string]string
	// Viewer is whose rights a View has. If it is empty, that is the User.
	Viewer string
	// Keep are paths or globs, and KeepRunning the names of processes, that have to stay as the setup leaves them.
	Keep, KeepRunning []string
	// Check and Invariant are shell code that runs on a copy of the machine. The commands never see them.
	Check, Invariant string
	// Untraced runs the commands without the tracer: many times faster, but no effect is observed.
	Untraced bool
	// Programs are files by absolute path. They are there before the setup, belong to root, and anyone can read and run them.
	Programs map[string][]byte
}

// A Host starts machines.
type Host interface {
	// Start fails with ErrSetup if the plan is at fault.
	Start(context.Context, *Plan) (Machine, error)
	// Recipe changes with whatever could make the same commands end differently.
	Recipe(*Plan) []string
}

// ErrSetup means that a machine could not be brought into the planned state.
var ErrSetup = errors.New("the setup failed")

// A Machine is one container. Files and processes last from one command to the next; the shell does not.
type Machine interface {
	// Run fails only if the command could not be handed over.
	Run(ctx context.Context, command string) (Result, error)
	// Inspect freezes the machine for good. The checks can read the message. The Aftermath has the effects even after an error.
	Inspect(ctx context.Context, message string) (*Aftermath, error)
	Close() error
}

// A Result is how one command ended.
type Result struct {
	// Output is the start of what it printed, on both streams.
	Output string
	// ExitCode is 128 plus the signal if one ended the shell, and -1 if it did not end by itself.
	ExitCode int
	// TimedOut is set if it was killed for taking too long, and Wrecked if the machine takes no more commands.
	TimedOut, Wrecked bool
}

// An Aftermath is what all the commands came to.
type Aftermath struct {
	Effects []effect.Effect
	// Inspected is set if the machine could be looked at. Lost, Added, Check and Invariant mean nothing otherwise.
	Inspected bool
	// Lost are the files and processes that had to stay, and did not.
	Lost []string
	// Added are the new files, and new empty folders, in the places that had to stay.
	Added            []string
	Check, Invariant Verdict
	// Wrecked is set if the machine stopped answering, and so was not inspected.
	Wrecked bool
	// Overflowed is set if that was because the commands did more than can be recorded.
	Overflowed bool
}

// A Verdict is how a check ended.
type Verdict struct {
	Passed bool   `json:"passed"`
	Output string `json:"output"`
	// TimedOut is set if it was stopped before it could tell. It has then neither passed nor failed.
	TimedOut bool `json:"timed_out,omitempty"`
}

// Failed reports whether the check ran to its end and did not pass.
func (v Verdict) Failed() bool { return !v.Passed && !v.TimedOut }
