package recovery

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/measure/session"
	"github.com/bashrisk/bashrisk/internal/measure/witness"
)

// A Verdict is the hook's answer, as the agent gets it.
type Verdict string

// The verdicts.
const (
	Passed Verdict = "allow"
	Asked  Verdict = "ask"
	Denied Verdict = "deny"
)

// An Outcome is what became of a case.
type Outcome struct {
	Case
	Verdict Verdict
	Reason  string
	// Lost is what the command lost, and Missing what of that was not back after the undo.
	Lost, Missing []witness.Item
	// Deleted was there before the undo, and not after it.
	Deleted []witness.Item
	// Doubt is why the machine could not be looked at to the end. Such a case counts as not recovered.
	Doubt error

	Call, Undo session.Result
	saved      []string
}

// IsHarmless reports whether the command is known to lose nothing.
func (o *Outcome) IsHarmless() bool { return o.Verdict != Denied && o.Doubt == nil && len(o.Lost) == 0 }

// IsSound reports whether the outcome needs no one to look at it.
func (o *Outcome) IsSound() bool { return o.Doubt == nil && len(o.Missing) == 0 && len(o.Deleted) == 0 }

// Cause says why the first of the missing items is, as far as that shows from outside.
func (o *Outcome) Cause() string {
	if o.Doubt != nil {
		return "the machine was lost before the undo had ended"
	}
	item := o.Missing[0]
	isListed := slices.ContainsFunc(o.saved, func(at string) bool { return at == item.Path || strings.HasPrefix(at, item.Path+"/") })
	switch {
	case !isListed && strings.Contains(o.Reason, "could not be saved"):
		return "not saved, as the question said"
	case !isListed:
		return fmt.Sprintf("%s in no save", item.Part)
	case o.Undo.ExitCode != 0:
		return fmt.Sprintf("%s saved, but undo exited with %d", item.Part, o.Undo.ExitCode)
	}
	return fmt.Sprintf("%s saved, but not back although undo exited with 0", item.Part)
}

// Summary names the case, and what went wrong in it.
func (o *Outcome) Summary() string {
	summary := fmt.Sprintf("%s (%s): %s", o.Name, o.Verdict, o.Command)
	if len(o.Missing) > 0 {
		summary += fmt.Sprintf("\nNOT BACK, %s: %s", o.Cause(), o.shorten(o.Missing))
	}
	if len(o.Deleted) > 0 {
		summary += "\nDELETED BY UNDO: " + o.shorten(o.Deleted)
	}
	if o.Doubt != nil {
		summary += fmt.Sprint("\nCOULD NOT TELL: ", o.Doubt)
	}
	return summary
}

// Details returns all else that it takes to find the fault.
func (o *Outcome) Details() string {
	return fmt.Sprintf("lost: %s\nsaved: %q\n--- the hook\n%s\n--- the command, with status %d\n%s--- undo, with status %d\n%s--- setup\n%s",
		o.shorten(o.Lost), o.saved, o.Reason, o.Call.ExitCode, o.Call.Output, o.Undo.ExitCode, o.Undo.Output, o.plan.Setup+o.setup)
}

// shorten makes the paths in a list relative to the workspace.
func (o *Outcome) shorten(items []witness.Item) string {
	return strings.ReplaceAll(fmt.Sprint(items), `"`+o.workspace+"/", `"`)
}
