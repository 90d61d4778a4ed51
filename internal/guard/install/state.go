package install

import "errors"

// A Standing is whether an agent is guarded.
type Standing int

// An agent is Absent from this machine, or has NoHook, or has one that is Skipped, or is Guarded.
const (
	Absent Standing = iota
	NoHook
	Skipped
	Guarded
)

// A State is what an agent's files say about the hook.
type State struct {
	Standing Standing
	// Files are those that hold the hook.
	Files []string
	// Why has a line for each reason that the agent would skip it; nil if the hook in any one file works.
	Why error
}

// State tells whether the agent would call the hook in a project, which is "" outside of any. It starts no program.
func (a *Agent) State(project string) State {
	state := State{Standing: Skipped}
	for _, checkup := range a.Inspect(project) {
		state.Files, state.Why = append(state.Files, checkup.Path), errors.Join(state.Why, checkup.Problem)
		if checkup.Problem == nil {
			state.Standing = Guarded
		}
	}
	switch {
	case state.Standing == Guarded:
		state.Why = nil
	case len(state.Files) == 0 && !a.IsPresent():
		state.Standing = Absent
	case len(state.Files) == 0:
		state.Standing = NoHook
	}
	return state
}
