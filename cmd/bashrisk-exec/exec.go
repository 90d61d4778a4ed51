package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
	"github.com/bashrisk/bashrisk/internal/measure/agree"
	"github.com/bashrisk/bashrisk/internal/report"
	"github.com/bashrisk/bashrisk/rules"
)

type execFlags struct {
	sandboxFlags
	user, setup string
	env         []string
	prove       bool
}

func execCommand() *cobra.Command {
	var flags execFlags
	cmd := &cobra.Command{
		Use:   "exec COMMAND|FILE|-",
		Short: "Run a command in Docker, and set what it did beside the prediction",
		Long: `Run a command or script in a throwaway container, and set what the kernel saw
beside what was predicted. The container has no network and none of your files.
The first use builds its image.`,
		Example: `  bashrisk exec --prove 'cd build; rm -rf ./*'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := flags.caseOf(args)
			if err := errors.Join(err, flags.check()); err != nil {
				return err
			}
			return flags.run(cmd, c)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&flags.prove, "prove", false, "run again for each conditional finding, with its condition made true")
	cmd.Flags().StringVar(&flags.user, "user", "dev", "who runs it: dev, guest or root")
	cmd.Flags().StringVar(&flags.setup, "setup", "", "shell `code` that prepares the container, as root")
	cmd.Flags().StringArrayVar(&flags.env, "env", nil, "a variable to set, as `NAME=VALUE`")
	return cmd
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

func (f *execFlags) run(cmd *cobra.Command, c corpus.Case) error {
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		return err
	}
	trial := agree.Trial{Source: report.Source{Name: c.File, Text: c.Command, Result: checker.Check(c.Command, agree.ContextOf(&c))}}

	sandbox, err := exec.Open(cmd.Context(), f.sandbox)
	if err != nil {
		return err
	}
	defer sandbox.Close()
	if trial.Observed, err = sandbox.Run(cmd.Context(), &c); err != nil {
		return err
	}
	if f.prove {
		if trial.Proofs, err = agree.Prove(cmd.Context(), sandbox.Run, c, trial.Source.Findings); err != nil {
			return err
		}
	}
	if f.json {
		return trial.WriteJSON(cmd.OutOrStdout())
	}
	trial.WriteText(cmd.OutOrStdout())
	return nil
}
