package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
)

// choose reads one of some names, in any letter case. The first is 1, so that 0 can mean that none is set.
func choose[T ~uint8](value *T, text []byte, names ...string) error {
	at := slices.Index(names, strings.ToLower(strings.TrimSpace(string(text))))
	if at < 0 {
		return &choiceError{string(text), names}
	}
	*value = T(at + 1)
	return nil
}

// A choiceError is a name that is not among those of a setting.
type choiceError struct {
	given string
	names []string
}

func (e *choiceError) Error() string {
	return fmt.Sprintf("%q is not one of %s", e.given, strings.Join(e.names, ", "))
}

// A Verdict is an analyzer.Verdict as a file or a flag spells it.
type Verdict analyzer.Verdict

// UnmarshalText reads allow, ask or deny.
func (v *Verdict) UnmarshalText(text []byte) error { return choose(v, text, "allow", "ask", "deny") }

// Or returns the verdict, or a default if none is set.
func (v Verdict) Or(fallback analyzer.Verdict) analyzer.Verdict {
	if v == 0 {
		return fallback
	}
	return analyzer.Verdict(v)
}

// A Profile is an analyzer.Profile, or none.
type Profile uint8

// UnmarshalText reads a profile's name.
func (p *Profile) UnmarshalText(text []byte) error {
	return choose(p, text, "dev", "sandbox", "strict", "production", "unattended")
}

// Value returns the profile, which is dev if none is set.
func (p Profile) Value() analyzer.Profile { return analyzer.Profile(max(p, 1) - 1) }

// An Approval is how much the hook approves without a prompt. Each level includes the one before.
type Approval uint8

// The levels.
const (
	ApproveNothing  Approval = iota + 1
	ApproveHarmless          // commands that only read, or lose nothing in the workspace
	ApproveProject           // the project's builds and tests, and reading from allowed hosts
)

var approvalNames = []string{"off", "harmless", "project"}

// UnmarshalText reads a level by its name; true is the first that approves.
func (a *Approval) UnmarshalText(text []byte) error {
	if choose(a, text, "false", "true") == nil {
		return nil
	}
	return choose(a, text, approvalNames...)
}

func (a Approval) String() string { return approvalNames[max(a, ApproveNothing)-1] }
