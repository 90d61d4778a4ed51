package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/mattn/go-isatty"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/batch"
	"github.com/bashrisk/bashrisk/internal/guard/install"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
	"github.com/bashrisk/bashrisk/internal/report"
)

func (a *app) checkCommand() cli.Command {
	var flags contextFlags
	var batchFile *string
	return cli.Command{
		Name: "check", Operands: "[COMMAND|-]", Short: "Answer allow, ask or deny for a command",
		Long: `The command is never run. Give it as one argument in single quotes, or on stdin.

Exits 0 for allow, 1 for ask, 3 for deny and 2 on an error of use. With --batch
it exits 0 when every line was read, and 2 otherwise.`,
		Example: "  bashrisk check 'git clean -fdx'\n  bashrisk check --batch commands.jsonl",
		Flags: func(set *flag.FlagSet) {
			flags.register(set)
			set.Func("batch", "answer each JSON line of a `file`; - is stdin", func(file string) error {
				batchFile = &file
				return nil
			})
		},
		Misused: hintAtQuoting,
		Run: func(args []string) error {
			if batchFile == nil {
				return a.check(args, &flags)
			}
			if len(args) > 0 || flags.cwd != "" || flags.workspace != "" || flags.disk {
				return errors.New("with --batch, each line gives its own command, cwd and workspace")
			}
			return a.checkBatch(*batchFile, &flags.policyFlags)
		},
	}
}

func hintAtQuoting(err error, operands []string) error {
	if len(operands) > 0 {
		return fmt.Errorf("%w; give the command as one argument, in single quotes", errors.Unwrap(err))
	}
	return err
}

func (a *app) check(args []string, flags *contextFlags) error {
	source, err := a.judgeCommand(args, flags)
	if err != nil {
		return err
	}
	if flags.json {
		if err := jsonl.Write(a.stdout, report.Judge(source)); err != nil {
			return err
		}
	} else {
		a.printer().Findings(source)
		a.printer().Verdict(source.Result)
	}
	switch source.Verdict {
	case analyzer.Allow:
		return nil
	case analyzer.Deny:
		return exitDeny
	default:
		return exitAsk
	}
}

func (a *app) judgeCommand(args []string, flags *contextFlags) (report.Source, error) {
	command, err := a.commandFrom(args)
	if err != nil {
		return report.Source{}, err
	}
	where, err := host.Context(flags.cwd, flags.workspace)
	if err != nil {
		return report.Source{}, err
	}
	judge := flags.applyTo(a.guard()).In(where, filepath.FromSlash(where.Cwd), filepath.FromSlash(where.Workspace))
	if flags.disk {
		judge.Widen()
		judge.UseSaves()
		judge.UseDisk(context.Background(), state.Memory{})
	}
	judgement := judge.Check(command)
	a.warn(judge.Policies.Warnings...)
	notes := judge.EndedTrust()
	if judgement.IsHeld() && judge.Broken == nil {
		notes = append(notes, judge.FloorNote())
	}
	for _, note := range notes {
		fmt.Fprintf(a.stderr, "bashrisk: %s\n", quote.Safe(note))
	}
	return report.Source{Name: report.CommandName, Text: command, Result: judgement.Result}, judge.Broken
}

// warn names what was left out of a project's policy file.
func (a *app) warn(warnings ...error) {
	for _, warning := range warnings {
		fmt.Fprintf(a.stderr, "bashrisk: warning: %s; it is ignored\n", quote.Safe(warning.Error()))
	}
}

func (a *app) commandFrom(args []string) (string, error) {
	switch {
	case len(args) > 1:
		return "", fmt.Errorf("got %d arguments; give the command as one, in single quotes", len(args))
	case len(args) == 1 && args[0] != "-":
		return args[0], nil
	case len(args) == 0 && isatty.IsTerminal(a.stdin.Fd()):
		return "", errors.New("give a command as an argument, or - to read it from stdin")
	}
	data, err := io.ReadAll(io.LimitReader(a.stdin, analyzer.MaxScriptSize+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read stdin: %w", err)
	case len(data) == 0 && len(args) == 0:
		return "", errors.New("no command was given, as an argument or on stdin")
	}
	return scripts.Decode(data), nil
}

func (a *app) checkBatch(path string, flags *policyFlags) error {
	// A batch depends on nothing of this machine but its managed policy, and one that is named.
	g := flags.applyTo(&guard.Guard{Checker: a.checker, ManagedFile: managedFile, HookFiles: install.UsualHookFiles()})
	if broken := g.In(analyzer.Context{}).Broken; broken != nil {
		return broken
	}
	check := func(command string, where analyzer.Context) *analyzer.Result {
		return g.In(where).Check(command).Result
	}
	in := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		in = file
	}
	// Not through the buffer: a caller may wait for each answer before it sends the next line.
	bad, err := batch.Run(check, in, os.Stdout)
	if err == nil && bad > 0 {
		err = fmt.Errorf("%s could not be read", counted(bad, "line"))
	}
	return err
}
