package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/install"
	"github.com/bashrisk/bashrisk/internal/guard/journal"
	"github.com/bashrisk/bashrisk/internal/host"
)

type whyFlags struct{ json, asCase bool }

func (a *app) whyCommand() cli.Command {
	var flags whyFlags
	return cli.Command{
		Name: "why", Operands: "[ID]", Short: "Say why a call was stopped, and how to pass it",
		Long: `ID is in the message of the stop, and in bashrisk log. The default is the latest
stop. What is shown was true at the time of the call.`,
		Example: "  bashrisk why\n  bashrisk why 3fa9c01e --case",
		Flags: func(set *flag.FlagSet) {
			set.BoolVar(&flags.asCase, "case", false, "print a line for check --batch without secrets, home or user name, to report a wrong stop")
			set.BoolVar(&flags.json, "json", false, "print JSON")
		},
		Run: func(args []string) error {
			id := strings.TrimSpace(strings.Join(args, " "))
			if len(args) > 0 && !journal.IsID(id) {
				return fmt.Errorf("%q is not an id such as 3fa9c01e; bashrisk log lists those, and bashrisk explain takes a command", id)
			}
			return a.why(id, flags)
		},
	}
}

func (a *app) why(id string, flags whyFlags) error {
	story, err := journal.Find(a.guard().Store, id)
	switch {
	case errors.Is(err, journal.ErrNoStop) && flags == whyFlags{}:
		fmt.Fprintln(a.stdout, "Nothing has been stopped yet. bashrisk log lists the calls that passed.")
		return nil
	case err != nil:
		return err
	case flags.asCase:
		return a.printCase(story)
	case flags.json:
		return jsonl.Write(a.stdout, story)
	}
	teller := journal.Teller{Out: a.stdout, Home: filepath.ToSlash(host.Home()), Rules: a.checker.Rules()}
	teller.Tell(story)
	return nil
}

func (a *app) printCase(story *journal.Story) error {
	where, err := host.Context(cmp.Or(story.Cwd, story.Workspace), story.Workspace)
	if err != nil {
		return err
	}
	stop, err := journal.CaseOf(a.checker, &story.Entry, where, os.Getenv("USER"), os.Getenv("LOGNAME"), os.Getenv("USERNAME"))
	if err != nil {
		return err
	}
	note := func(text string) { fmt.Fprintf(a.stderr, "bashrisk: %s\n", text) }
	if story.Truncated {
		note("the log keeps only the start of this command")
	}
	asBatch := &guard.Guard{Checker: a.checker, HookFiles: install.UsualHookFiles()}
	again := asBatch.In(stop.Context()).Check(stop.Command)
	stopsAlike := func(f analyzer.Finding) bool { return f.Rule.ID == story.Rule && f.Verdict() != analyzer.Allow }
	if !slices.ContainsFunc(again.Findings, stopsAlike) {
		note(fmt.Sprintf("check --batch does not stop it as %s: that took your files, your policy or what is masked, so describe those too",
			quote.Safe(stop.Kind)))
	}
	note("read it before you send it: a secret with nothing to mark it, and the names of your files and hosts, are still in it")
	return jsonl.Write(a.stdout, stop)
}
