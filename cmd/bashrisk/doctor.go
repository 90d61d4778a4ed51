package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/host"
)

func (a *app) doctorCommand() cli.Command {
	return cli.Command{
		Name: "doctor", Operands: "[AGENT...]", Short: "Send a sample call through each installed hook, and say what is wrong",
		Long:  "It also reads the policy files and tries the log. It exits 1 if anything is wrong.",
		Flags: func(*flag.FlagSet) {}, Run: a.doctor,
	}
}

func (a *app) doctor(names []string) error {
	agents, err := agentsNamed(names, everyAgent)
	where, whereErr := host.Context("", "")
	if err := errors.Join(err, whereErr); err != nil {
		return err
	}
	var status error
	say := func(subject string, problem error) {
		if problem == nil {
			fmt.Fprintf(a.stdout, "ok     %s\n", quote.Safe(subject))
			return
		}
		status = exitFindings
		for line := range strings.SplitSeq(problem.Error(), "\n") {
			fmt.Fprintf(a.stdout, "wrong  %s: %s\n", quote.Safe(subject), quote.Safe(line))
		}
	}
	note := func(text string) { fmt.Fprintf(a.stdout, "note   %s\n", quote.Safe(text)) }
	hooks := 0
	for _, agent := range agents {
		checkups := agent.Examine(context.Background(), filepath.FromSlash(where.Layout().Workspace))
		for _, checkup := range checkups {
			say(agent.Name+" in "+checkup.Path, checkup.Problem)
		}
		hooks += len(checkups)
		if len(checkups) > 0 && agent.Reminder != "" {
			note(agent.Reminder)
		} else if len(checkups) == 0 && agent.IsPresent() {
			note(fmt.Sprintf("%s is on this machine and has no hook; run bashrisk install %[1]s", agent.Name))
		}
	}
	if hooks == 0 {
		say("hooks", errors.New("none is installed; run bashrisk install"))
	}
	g := a.guard()
	judge := g.In(where, filepath.FromSlash(where.Cwd))
	for _, file := range judge.Policies.Files {
		say("policy "+file.Path, nil)
		if !file.Trusted {
			note("it can only tighten your own policy until you run bashrisk trust")
		}
	}
	if judge.Broken != nil {
		say("policy", judge.Broken)
	}
	say("log "+g.Store.LogFiles()[1], g.Store.CheckLog())
	return status
}
