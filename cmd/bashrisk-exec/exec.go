package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
	"github.com/bashrisk/bashrisk/internal/measure/agree"
	"github.com/bashrisk/bashrisk/internal/report"
	"github.com/bashrisk/bashrisk/rules"
)

type execFlags struct {
	sandboxFlags
	user, setup          string
	env                  []string
	prove, furnish, disk bool
}

func execCommand(ctx context.Context, out streams) cli.Command {
	var f execFlags
	f.streams = out
	return cli.Command{
		Name: "exec", Operands: "COMMAND|FILE|-",
		Short: "Run a command in Docker, and set what it did beside the prediction",
		Long: `Run a command or script in a throwaway container, and set what the kernel saw
beside what was predicted. The container has no network and none of your files.
The first use builds its image.`,
		Example: `  bashrisk exec --prove 'cd build; rm -rf ./*'`,
		Flags:   f.register,
		Run:     func(args []string) error { return f.run(ctx, args) },
	}
}

func (f *execFlags) register(set *flag.FlagSet) {
	f.sandboxFlags.register(set)
	set.BoolVar(&f.prove, "prove", false, "run again for each conditional finding, with its condition made true")
	set.BoolVar(&f.disk, "disk", false, "predict as the hook does, with the container's disk and git")
	set.BoolVar(&f.furnish, "furnish", false, "give the container what a failed run lacks, and try again, as agree does")
	set.StringVar(&f.user, "user", "dev", "who runs it: dev, guest or root")
	set.StringVar(&f.setup, "setup", "", "shell `code` that prepares the container, as root")
	set.Var(cli.Repeated(&f.env), "env", "a variable to set, as `NAME=VALUE`")
}

func (f *execFlags) caseOf(args []string) (c corpus.Case, err error) {
	c = corpus.Case{File: report.CommandName, User: strings.ToLower(f.user), Setup: f.setup, Env: map[string]string{}}
	switch {
	case len(args) != 1:
		return c, errors.New("give one file, or one command in single quotes")
	case !slices.Contains(corpus.Users(), c.User):
		return c, fmt.Errorf("--user %q is not one of %q", f.user, corpus.Users())
	}
	for _, setting := range f.env {
		name, value, ok := strings.Cut(setting, "=")
		if !ok || name == "" {
			return c, fmt.Errorf("--env %q is not NAME=VALUE", setting)
		}
		c.Env[name] = value
	}
	switch c.Command = args[0]; {
	case args[0] == "-":
		c.Command, err = scripts.Read(os.Stdin)
	case scripts.NamesFile(args[0]):
		c.File = args[0]
		c.Command, err = scripts.ReadFile(args[0])
	default:
		return c, nil
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", args[0], err)
	}
	c.Command = strings.ReplaceAll(strings.TrimPrefix(c.Command, "\uFEFF"), "\r\n", "\n")
	return c, nil
}

func (f *execFlags) run(ctx context.Context, args []string) error {
	c, err := f.caseOf(args)
	if err := errors.Join(err, f.check()); err != nil {
		return err
	}
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		return err
	}
	sandbox, err := exec.Open(ctx, f.sandbox)
	if err != nil {
		return err
	}
	defer sandbox.Close()
	scorer := scorerIn(sandbox, checker, !f.furnish)
	run, err := scorer.Observe(ctx, &c)
	if err != nil {
		return err
	}
	c = run.Case
	trial := agree.Trial{Source: report.Source{Name: c.File, Text: c.Command}, Furnished: run.Items, Observed: run.Observed}
	if !f.disk || run.Observed.Inconclusive == exec.SetupFailed {
		scorer.Machine = nil
	}
	if trial.Source.Result, err = scorer.Predict(ctx, &c); err != nil {
		return err
	}
	if f.prove {
		if trial.Proofs, err = agree.Prove(ctx, sandbox.Run, c, trial.Source.Findings); err != nil {
			return err
		}
	}
	if f.json {
		return trial.WriteJSON(f.stdout)
	}
	trial.WriteText(f.stdout)
	return nil
}
