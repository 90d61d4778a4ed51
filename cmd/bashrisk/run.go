package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/guard/undo"
	"github.com/bashrisk/bashrisk/internal/run/confine"
	"github.com/bashrisk/bashrisk/internal/run/permit"
)

// The codes that timeout, env and the shells have for the same.
const (
	exitTimedOut   exitCode = 124
	exitUnconfined exitCode = 125
	exitRefused    exitCode = 126
	exitNotFound   exitCode = 127
	exitBySignal   exitCode = 128
	exitKilled     exitCode = exitBySignal + 9
)

func (a *app) runCommand() cli.Command {
	var flags runFlags
	return cli.Command{
		Name: "run", Operands: "-- COMMAND [ARG...]", Short: "Judge a command, and run it with the least that it needs (Linux, macOS)",
		Long: `The command can write only to the workspace, temp and tool caches. Of your home it
can read only tools and their settings. It has no network beyond its own loopback
and the hosts that it is given, and cannot reach other processes or their sockets.
On macOS it has no loopback of its own, and a blocked file is not named.

Exits as the command does. Otherwise 124 at the time limit, 137 at another limit,
125 if this system cannot confine it, 126 if it is refused or cannot be run,
127 if it is not found and 2 on an error of use.`,
		Example: "  bashrisk run -- go test ./...\n  bashrisk run --timeout 5m -- npm install\n  bashrisk run --dry-run -- make",
		Flags:   flags.register,
		Misused: func(err error, operands []string) error {
			if len(operands) > 0 {
				return errNoDashes
			}
			return err
		},
		Run: func(argv []string) error {
			if err := checkDashes(os.Args, argv); err != nil {
				return err
			}
			return a.runConfined(argv, &flags)
		},
	}
}

var errNoDashes = errors.New("put -- between run's flags and the command")

// checkDashes keeps a flag that was meant for the command, such as its own --net, from loosening the run.
func checkDashes(all, argv []string) error {
	switch {
	case len(argv) == 0:
		return errors.New("give a command after --, such as: bashrisk run -- make test")
	case !slices.Equal(all[len(all)-len(argv):], argv):
		return errNoDashes
	default:
		return nil
	}
}

func (a *app) runConfined(argv []string, flags *runFlags) error {
	keeper, err := startKeeper(argv)
	if err != nil {
		return a.cannotConfine(err)
	}
	defer keeper.Close()
	g := flags.applyTo(a.guard())
	ctx, cancel := context.WithTimeout(context.Background(), hook.Deadline)
	defer cancel()
	decision, err := g.DecideRun(ctx, argv, flags.workspace)
	if err != nil {
		return err
	}
	if !flags.dryRun {
		g.SaveRun(ctx, decision)
	}
	program, lookErr := exec.LookPath(argv[0])
	granted, err := permit.New(&permit.Request{
		Argv: argv, Program: program, Layout: decision.Layout, Policies: decision.Policies, Floor: decision.Floor, Own: decision.Own,
		UserFile: g.UserFile, Result: decision.Result, Flags: flags.settings, Writable: flags.writable, Saves: undo.StoreIn(g.Store.Dir).Dir,
		HookFiles: g.HookFiles, Hosts: flags.hosts,
	})
	if err != nil {
		return err
	}
	if err := granted.FindProxy(); err != nil && granted.DropDefaultHosts() {
		a.complain(fmt.Errorf("the command gets no host, since %w", err))
	} else if err != nil {
		return a.cannotConfine(err)
	}
	switch {
	case flags.dryRun:
		return a.dryRun(keeper, decision, granted)
	case !a.mayRun(g, decision, granted, flags.yes):
		return exitRefused
	case lookErr != nil && !errors.Is(lookErr, exec.ErrDot):
		return a.cannotStart(argv[0], errors.Unwrap(lookErr))
	}
	for _, line := range granted.Warnings() {
		fmt.Fprintf(a.stderr, "bashrisk: %s\n", line)
	}
	granted.Prepare()
	outcome, err := keeper.Run(&granted.Plan)
	g.SettleRun(context.Background(), decision)
	for _, line := range granted.Explain(&outcome) {
		fmt.Fprintf(a.stderr, "bashrisk: %s\n", line)
	}
	if refusal, ok := errors.AsType[*confine.StartError](err); ok {
		return a.cannotStart(argv[0], refusal.Cause)
	}
	if err != nil {
		return a.cannotConfine(err)
	}
	return exitAs(&outcome)
}

func (a *app) dryRun(keeper commandKeeper, decision *guard.RunDecision, granted *permit.Permit) error {
	means, err := keeper.Try(&granted.Plan)
	if decision.Verdict != analyzer.Allow { // first, or it could land amid a long table that is partly buffered
		fmt.Fprintln(a.stderr, decision.Words())
	}
	granted.Describe(a.stdout, decision.Verdict.String(), means)
	if err != nil {
		return a.cannotConfine(err)
	}
	return nil
}

// mayRun asks a person where the verdict is ask, and says why if the answer is no.
func (a *app) mayRun(g *guard.Guard, decision *guard.RunDecision, granted *permit.Permit, yes bool) bool {
	if decision.Verdict == analyzer.Allow || (decision.Verdict == analyzer.Ask && yes && decision.HeldBy == "") {
		return true
	}
	if decision.Verdict == analyzer.Deny {
		fmt.Fprintf(a.stderr, "%s\nThe policy denies it, so it was not run.\n", decision.Words())
		return false
	}
	g.ApplyGrant(decision)
	if decision.Granted {
		return true
	}
	question := decision.Words() + "\n"
	if more := granted.Approves(); len(more) > 0 {
		question += "If you approve, it can also " + strings.Join(more, ", ") + ".\n"
	}
	approved, asked := a.confirm(question + "Run it, confined? [y/N] ")
	switch {
	case asked:
	case decision.HeldBy != "":
		fmt.Fprintf(a.stderr, "%sThere is no terminal to ask on, so it was not run. More: bashrisk why %s\n", question, decision.Ref)
	default:
		fmt.Fprintf(a.stderr, "%sThere is no terminal to ask on, so it was not run. The user can approve it with: bashrisk allow %s\n",
			question, decision.ID)
	}
	return approved
}

func (a *app) cannotConfine(cause error) error {
	a.complain(fmt.Errorf("cannot confine the command: %w", cause))
	return exitUnconfined
}

func (a *app) cannotStart(name string, cause error) error {
	if inner, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = inner.Err
	}
	fmt.Fprintf(a.stderr, "bashrisk: cannot run %s: %v\n", quote.Safe(quote.Command(name)), cause)
	if errors.Is(cause, exec.ErrNotFound) || errors.Is(cause, fs.ErrNotExist) {
		return exitNotFound
	}
	return exitRefused
}

func exitAs(outcome *confine.Outcome) error {
	switch {
	case outcome.Exceeded == confine.TimeLimit:
		return exitTimedOut
	case outcome.Exceeded != confine.NoLimit:
		return exitKilled
	case outcome.Signal != 0:
		dieBy(outcome.Signal)
		return exitBySignal + exitCode(outcome.Signal)
	default:
		return exitCode(outcome.Code)
	}
}
