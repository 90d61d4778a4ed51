package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/audit"
	"github.com/bashrisk/bashrisk/internal/guard/install"
)

type auditFlags struct {
	policyFlags
	json, all bool
}

func (a *app) auditCommand() cli.Command {
	var flags auditFlags
	return cli.Command{
		Name: "audit", Operands: "[PATH...]", Short: "Show what a policy would have stopped or approved in your agents' history",
		Long: `A PATH is a transcript of Claude Code or Codex, a decision log, a file for
check --batch, or a folder of them. The default is your own transcripts and log.
Nothing is run, installed or changed.`,
		Example: "  bashrisk audit\n  bashrisk audit --profile strict --all",
		Flags: func(set *flag.FlagSet) {
			flags.register(set)
			set.BoolVar(&flags.json, "json", false, "print JSON")
			set.BoolVar(&flags.all, "all", false, "list the calls that ask too, and not only the denied ones")
		},
		Run: func(paths []string) error { return a.audit(paths, &flags) },
	}
}

func (a *app) audit(paths []string, flags *auditFlags) error {
	g := flags.applyTo(a.guard())
	if len(paths) == 0 {
		usual, logs := install.TranscriptFolders(), g.Store.LogFiles()
		paths = slices.DeleteFunc(slices.Concat(usual, logs[:]), func(path string) bool {
			_, err := os.Stat(path)
			return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
		})
		if len(paths) == 0 {
			fmt.Fprintf(a.stderr, "bashrisk: found no history in %s or %s\n", quote.Safe(usual[0]), quote.Safe(usual[1]))
		}
	}
	var history audit.History
	var problems []error
	for _, path := range paths {
		problems = append(problems, history.Read(path))
	}
	summary, err := audit.Run(g, &history)
	if err != nil {
		return err
	}
	if flags.json {
		return errors.Join(append(problems, jsonl.Write(a.stdout, summary))...)
	}
	summary.WriteText(a.stdout, flags.all)
	return errors.Join(problems...)
}
