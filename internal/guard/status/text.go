package status

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// A page is the report as it is printed.
type page struct {
	out  io.Writer
	home string
	now  time.Time
}

func (p page) line(format string, values ...any) {
	fmt.Fprintln(p.out, quote.Safe(strings.TrimRight(fmt.Sprintf(format, values...), " ")))
}

// WriteText prints the report for a person with some home.
func (r *Report) WriteText(out io.Writer, home string, now time.Time) {
	p := page{out, home, now}
	if !r.PausedUntil.IsZero() {
		until := r.PausedUntil.Local().Format("15:04")
		p.line("Paused until %s: what would ask passes, and is still saved. bashrisk resume ends the pause.", until)
		p.line("")
	}
	p.agents(r.Agents)
	p.line("")
	p.policy(&r.Policy)
	p.grants(r.Grants)
	p.line("")
	hint := ""
	if r.Stops > 0 {
		hint = " bashrisk log --stops lists the stops."
	}
	p.line("In the last 24 hours: %s, %s.%s", counted(r.Calls, "call"), counted(r.Stops, "stop"), hint)
	for _, problem := range r.Problems {
		p.line("Not all of the state can be read: %s", problem)
	}
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

func (p page) lastCall(at time.Time) string {
	const day = 24 * time.Hour
	switch age := p.now.Sub(at); {
	case at.IsZero():
		return "no call in the log"
	case age < time.Minute:
		return "last call just now"
	case age < time.Hour:
		return "last call " + counted(int(age/time.Minute), "minute") + " ago"
	case age < 2*day:
		return "last call " + counted(int(age/time.Hour), "hour") + " ago"
	default:
		return "last call " + counted(int(age/day), "day") + " ago"
	}
}

func (p page) agents(agents []Agent) {
	p.line("Agents")
	if len(agents) == 0 {
		p.line("  None was found on this machine. bashrisk install AGENT guards one.")
	}
	for _, agent := range agents {
		standing, notes := "not guarded", agent.Problems
		switch agent.Standing {
		case Guarded:
			standing = "guarded"
		case NoHook:
			notes = []string{"it has no hook; run bashrisk install " + agent.Name}
		case Elsewhere:
			standing = "no hook here"
		case Skipped:
		}
		files := make([]string, len(agent.Files))
		for i, file := range agent.Files {
			files[i] = quote.Tilde(file, p.home)
		}
		p.line("  %-10s %-13s %-25s %s", agent.Name, standing, p.lastCall(agent.LastCall), strings.Join(files, ", "))
		for _, note := range notes {
			p.line("  %-10s %s", "", note)
		}
	}
	if slices.ContainsFunc(agents, func(agent Agent) bool { return agent.Standing == Guarded && agent.LastCall.IsZero() }) {
		p.line("  To prove a hook that has had no call, have the agent run bashrisk canary.")
	}
}

func (p page) policy(policy *Policy) {
	settings := []string{"profile " + strings.Join(policy.Profiles, " and "), "auto_approve " + policy.AutoApprove}
	if policy.AskBecomes != "ask" {
		settings = append(settings, "an ask becomes "+policy.AskBecomes)
	}
	if policy.Wraps {
		settings = append(settings, "unknown code runs confined")
	}
	if settings = append(settings, "losses are saved"); !policy.Saves {
		settings[len(settings)-1] = "losses are not saved"
	}
	p.line("Policy")
	p.line("  %s", strings.Join(settings, "; "))
	for _, file := range policy.Files {
		p.line("  %s: %s", quote.Tilde(file.Path, p.home), file.standing())
		if len(file.Sets) > 0 {
			p.line("    sets %s", strings.Join(file.Sets, ", "))
		}
	}
	if len(policy.Files)+len(policy.Errors) == 0 {
		p.line("  These are the defaults. bashrisk init proposes a policy for a project.")
	}
	for _, warning := range policy.Warnings {
		p.line("  warning: %s", warning)
	}
	for _, problem := range policy.Errors {
		p.line("  broken, so that no call passes unasked: %s", problem)
	}
}

func (f *File) standing() string {
	switch {
	case f.Owner == Managed:
		return "managed, a floor that nothing of yours lowers"
	case f.Owner == User:
		return "yours"
	case f.Trusted:
		return "the project's, trusted"
	case f.TrustEnded:
		return "the project's; it has changed since you trusted it, and only tightens until you run bashrisk trust again"
	default:
		return "the project's; not trusted, so it only tightens"
	}
}

func (p page) grants(grants []Grant) {
	const most = 5
	if len(grants) == 0 {
		return
	}
	p.line("")
	p.line("Allowed calls")
	for _, grant := range grants[:min(len(grants), most)] {
		times := "until"
		if grant.Once {
			times = "once, until"
		}
		p.line("  %s  %-11s %s  %.80s", grant.ID, times, grant.Until.Local().Format("2006-01-02 15:04"), grant.Command)
	}
	if len(grants) > most {
		p.line("  and %d more; bashrisk allow --list shows all", len(grants)-most)
	}
}
