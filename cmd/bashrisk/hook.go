package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/guard/install"
)

func (a *app) hookCommand() cli.Command {
	var flags policyFlags
	answer := func(args []string, misuse error) error {
		h := &hook.Hook{Guard: flags.applyTo(a.guard()), HasOwnEntry: install.HasUserEntry, Misuse: misuse, Deadline: hook.Deadline}
		h.Entry, h.IsGuarded = strings.Join(os.Args, " "), isGuarded
		h.Unattended = flags.override.AskBecomes.Or(analyzer.Ask) != analyzer.Ask
		if len(args) > 0 {
			h.Agent = strings.ToLower(args[0])
			if len(args) > 1 || !slices.Contains(hook.AgentNames(), h.Agent) {
				h.Misuse = fmt.Errorf("%q is not an agent; see 'bashrisk hook --help'", strings.Join(args, " "))
			}
		}
		if isatty.IsTerminal(a.stdin.Fd()) {
			return cmp.Or(h.Misuse, errors.New("hook reads a tool call on stdin; bashrisk install sets it up, and bashrisk check judges a command"))
		}
		err := h.Answer(a.stdin, os.Stdout)
		if stop, isStop := errors.AsType[hook.Stop](err); isStop {
			fmt.Fprintln(a.stderr, stop)
			return exitCode(hook.StopCode)
		}
		return err
	}
	return cli.Command{
		Name: "hook", Operands: "[AGENT]", Short: "Answer one tool call of a coding agent",
		Long: `The call comes on stdin, and the answer is in the agent's own protocol. The exit
code is 0 whatever the verdict, except where only the code 2 stops a call.
AGENT is needed only when the call does not tell, and is one of
` + strings.Join(hook.AgentNames(), ", ") + ".",
		Flags: func(set *flag.FlagSet) {
			flags.register(set)
			set.Func("ask-becomes", "the `verdict` in place of ask, for unattended runs: allow or deny", func(verdict string) error {
				return flags.override.AskBecomes.UnmarshalText([]byte(verdict))
			})
		},
		Run: func(args []string) error { return answer(args, nil) },
		// An exit code would block the call in some agents, and let it run in others.
		Misused: func(err error, operands []string) error { return answer(operands, err) },
	}
}

func isGuarded(name, project string) bool {
	agent, err := install.Named(name)
	return err == nil && agent.State(project).Standing == install.Guarded
}
