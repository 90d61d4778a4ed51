package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/bashrisk/bashrisk/internal/advisory"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/install"
	"github.com/bashrisk/bashrisk/internal/host"
)

func (a *app) doctorCommand() cli.Command {
	return cli.Command{
		Name: "doctor", Operands: "[AGENT...]", Short: "Send a sample call through each installed hook, and say what is wrong",
		Long: `It reads each agent's settings for what would make it skip the hook, reads the policy files, and tries the log.
It changes no setting, and exits 1 if anything is wrong.`,
		Flags: func(*flag.FlagSet) {}, Run: a.doctor,
	}
}

// A diagnosis prints what doctor finds.
type diagnosis struct {
	out    io.Writer
	status error
}

func (d *diagnosis) say(subject string, problem error) {
	if problem == nil {
		fmt.Fprintf(d.out, "ok     %s\n", quote.Safe(subject))
	}
	for _, line := range linesOf(problem) {
		fmt.Fprintf(d.out, "wrong  %s: %s\n", quote.Safe(subject), quote.Safe(line))
		d.status = exitFindings
	}
}

func (d *diagnosis) note(format string, args ...any) {
	fmt.Fprintf(d.out, "note   %s\n", quote.Safe(fmt.Sprintf(format, args...)))
}

func (a *app) doctor(names []string) error {
	agents, err := agentsNamed(names, everyAgent)
	where, whereErr := host.Context("", "")
	if err := errors.Join(err, whereErr); err != nil {
		return err
	}
	d := &diagnosis{out: a.stdout}
	hooks := 0
	for _, agent := range agents {
		hooks += d.examine(agent, filepath.FromSlash(where.Layout().Workspace), len(names) > 1)
	}
	if hooks == 0 {
		d.say("hooks", errors.New("none is installed; run bashrisk install"))
	}
	if self, err := os.Executable(); err == nil && install.IsCopyInUse() && install.ProgramAt(self).CopyDiffers() {
		d.note("hooks call %s, which differs from this program; bashrisk install replaces it", install.CopyPath())
	}
	g := a.guard()
	judge := g.In(where, filepath.FromSlash(where.Cwd))
	for _, file := range judge.Policies.Files {
		d.say("policy "+file.Path, nil)
		if file.TrustEnded {
			d.note("it has changed since you trusted it, so it can only tighten your own policy until you run bashrisk trust again")
		} else if file.IsProject && !file.Trusted {
			d.note("it can only tighten your own policy until you run bashrisk trust")
		}
	}
	for _, warning := range judge.Policies.Warnings {
		d.note("%v", warning)
	}
	if until, isPaused := g.Store.PausedUntil(time.Now()); isPaused {
		d.note("bashrisk is paused until %s; bashrisk resume ends that", until.Local().Format("15:04"))
	}
	if judge.Broken != nil {
		d.say("policy", judge.Broken)
	}
	d.examineAdvisories(advisory.FileIn(g.Store.Dir), time.Now())
	d.say("log "+g.Store.LogFiles()[1], g.Store.Probe())
	if hooks > 0 {
		fmt.Fprintln(a.stdout, "\nNo file shows how an agent is started. To prove that it is guarded, have it run: bashrisk canary")
	}
	return d.status
}

// examine returns how many files have the agent's hook.
func (d *diagnosis) examine(agent *install.Agent, project string, isOneOfNamed bool) int {
	checkups := agent.Examine(context.Background(), project)
	for _, checkup := range checkups {
		d.say(agent.Name+" in "+checkup.Path, checkup.Problem)
		for _, note := range checkup.Notes {
			d.note("%s", note)
		}
	}
	switch {
	case len(checkups) > 0 && agent.Reminder != "":
		d.note("%s", agent.Reminder)
	case len(checkups) == 0 && isOneOfNamed:
		d.say(agent.Name, errors.New("it has no hook; run bashrisk install "+agent.Name))
	case len(checkups) == 0 && agent.IsPresent():
		d.note("%s is on this machine and has no hook; run bashrisk install %[1]s", agent.Name)
	}
	return len(checkups)
}
