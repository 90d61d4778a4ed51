package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/install"
	"github.com/bashrisk/bashrisk/internal/host"
)

func (a *app) canaryCommand() cli.Command {
	return cli.Command{
		Name: "canary", Short: "Have an agent run this, to prove that the hook guards it",
		Long:  "The hook always stops it. If it runs, it says why the agent may be unguarded, and exits 1.",
		Flags: func(*flag.FlagSet) {}, Run: a.canary,
	}
}

func (a *app) canary(args []string) error {
	project, err := projectFolder()
	if len(args) > 0 {
		err = errors.New("canary takes no operand")
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(a.stdout, "bashrisk: this agent is not guarded: the hook should have stopped this command, and it has run.")
	suspects, callers := install.Agents(), host.Ancestors()
	running := slices.DeleteFunc(slices.Clone(suspects), func(agent *install.Agent) bool {
		return agent.Program == "" || !slices.ContainsFunc(callers, func(p host.Process) bool { return p.Is(agent.Program) })
	})
	if len(running) > 0 {
		suspects = running
	} else {
		fmt.Fprintln(a.stdout, "If you typed it yourself, that proves nothing: ask the agent to run it.")
	}
	fmt.Fprintln(a.stdout, "Why that may be:")
	for _, agent := range suspects {
		for line := range strings.Lines(whyUnguarded(agent, project, len(running) > 0)) {
			fmt.Fprintf(a.stdout, "- %s: %s\n", agent.Name, quote.Safe(strings.TrimSpace(line)))
		}
	}
	fmt.Fprintln(a.stdout, `- The hook is not installed for this user, or inside this container or on this remote machine.
- The agent was started before bashrisk install, or in a mode without hooks, such as claude --bare or gemini --acp.
- It ran this through a tool that the hook does not see, or typed it into an open shell.
bashrisk doctor checks each hook.`)
	return exitFindings
}

func whyUnguarded(agent *install.Agent, project string, isRunning bool) string {
	switch state := agent.State(project); {
	case state.Standing == install.Skipped:
		return state.Why.Error()
	case state.Standing == install.NoHook, state.Standing == install.Absent && isRunning:
		return "it has no hook; run bashrisk install " + agent.Name
	default:
		return ""
	}
}
