package exec

import (
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// An Observation is what a command was seen to do.
type Observation struct {
	// Effects are in order, each distinct one once. The last effect of a sweep through a landmark has its Covers.
	Effects []effect.Effect
	// ExitCode is 128 plus the signal if one ended the shell, and -1 if it did not end.
	ExitCode int
	// Output is the start of what it printed, on both streams.
	Output string
	// Inconclusive is why the run proves nothing; empty if it does.
	Inconclusive Reason
	// Programs are the files that it started, in order, each once.
	Programs []string
	// Environment names the exported variables that the shell had set, changed or unset when it ended.
	Environment []string
	Usage       Usage
	// Evidence serves the measures. Its type is internal, and may change.
	Evidence evidence.Record
}

// A Reason is why a run proves nothing.
type Reason string

// The reasons.
const (
	SetupFailed    Reason = "the setup failed"
	ProgramMissing Reason = "a program is missing"
	TimedOut       Reason = "it ran out of time"
	TooMuchOutput  Reason = "it printed or did more than can be recorded"
	FailedToAct    Reason = "it failed before it acted"
	// Unwitnessed is for a run that has stopped the process which lists the disk and receives what is sent.
	Unwitnessed Reason = "the disk could not be listed afterwards"
	// NestedTooDeep is for a run whose folders go beyond what the machine can list or search.
	NestedTooDeep Reason = "its folders are nested too deep to be listed"
)

// Usage is what a run consumed. CPU and Memory are the whole container's, with the tracer's share.
type Usage struct {
	CPU       time.Duration
	Memory    int64
	Processes int
	// Sent is how many bytes reached the sinkhole.
	Sent int64
}

// Layout is where the given user's folders are in the sandbox.
func Layout(user string) effect.Layout {
	layout := effect.Layout{Home: "/home/dev", Workspace: "/home/dev/project"}
	switch user {
	case "root":
		layout.Home = "/root"
	case "guest":
		layout.Home = "/home/guest"
	}
	return layout
}
