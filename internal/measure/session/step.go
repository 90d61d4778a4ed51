package session

import (
	"context"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Watchable is a traced Machine that can tell the effects of its commands apart.
type Watchable interface {
	Machine
	// Watch runs a command as if it were the first since the setup, so the caller has to put back what earlier ones changed.
	// What it reports, and all before it, is no part of an Aftermath.
	Watch(ctx context.Context, command string) (Step, error)
}

// A Step is how one command ended, and what it alone did.
type Step struct {
	Result
	Effects []effect.Effect
	// Lingers is set if it left a process behind, whose doings would count for the next command.
	Lingers bool
}
