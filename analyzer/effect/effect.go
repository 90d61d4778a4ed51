// Package effect is the vocabulary for what a command does: the kinds of
// effect, their targets, and the zones that paths lie in.
package effect

// An Effect is one thing that running the source would do.
type Effect struct {
	Kind      Kind
	Target    Target
	Traits    Traits
	Certainty Certainty
	// Condition is what must go wrong for the effect to happen. It is set
	// exactly when Certainty is If.
	Condition *Condition
	// Unchecked is an earlier step that the effect relies on, and whose
	// failure would not stop it.
	Unchecked *Condition
	// Excuse names a file or function that a linted script counts on, that was not found, and that could rule the effect out.
	Excuse string
	// Payload is the data that is sent, run or printed.
	Payload Payload
	// Program is the command that acts, such as "git reset". It is empty for
	// the shell itself.
	Program string
	// ProgramTraits are those that hold for every use of that program, or for the one whose output is redirected.
	ProgramTraits ProgramTraits
	// Calls are those that have the effect: one, unless a loop or a branch runs the command in several ways.
	// There are none for the shell's own effects, and none in a script that is linted.
	Calls []*Call
	// User is the account that acts, if not the caller's.
	User string
	// Host is the machine where it happens, if not this one.
	Host string
	// Peer is the host or git remote that a network effect or a DropData addresses, and Method the HTTP method, where they are known.
	Peer, Method string
	// Span is the text that names the target, within Command.
	Span, Command Span
	// Steps are what led here, nearest first.
	Steps []Step
	// Packages are those that an Install names, as "npm:lodash": the registry, and the name in its normal form without a version.
	Packages []string
	// Resource is what an effect on a remote service or a database acts on.
	Resource Resource
	// Destination is where a Move puts the files; its Zone is NoZone if that is not known.
	Destination Target
	// Setting is the variable or option of the shell that a Configure changes; empty for any other change.
	Setting string
	// Contents are what a Setting, or a written file outside the workspace and temp, may hold afterwards.
	// There are none where the source does not tell.
	Contents []Content
	// Stake is what the effect would lose; nil if no disk and git were looked at, or if it is not a change to local files.
	Stake Stake
	// Files are the paths on the disk that an effect on local files would or may touch, each by itself and behind any links.
	// All that lies in a .git folder is that folder. A name that only run time tells keeps its unknown or glob part, and where
	// the paths cannot all be told, the list also has the Target's own place. It is nil unless it was asked for.
	Files []Place
	// Assumptions are the shortcuts that the prediction of this effect rests on. Effects may share the slice.
	Assumptions []Assumption
}

// Step returns the nearest step of the given kind.
func (e *Effect) Step(kind StepKind) (Step, bool) {
	for _, step := range e.Steps {
		if step.Kind == kind {
			return step, true
		}
	}
	return Step{}, false
}

// When reports whether the effect depends on a condition of the given kind.
func (e *Effect) When(kind ConditionKind) bool {
	return e.Condition != nil && e.Condition.Kind == kind
}

// A Span is a half-open range of byte offsets in the source.
type Span struct{ Start, End int }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Certainty says how sure a prediction is.
type Certainty uint8

// The certainties, strongest first.
const (
	Will Certainty = iota // whenever the commands before it succeed
	May                   // on some branch, or for some value
	If                    // only when its Condition holds
)

func (c Certainty) String() string { return [...]string{"will", "may", "if"}[c] }
