package main

import (
	"errors"
	"flag"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/guard/status"
	"github.com/bashrisk/bashrisk/internal/host"
)

func (a *app) statusCommand() cli.Command {
	var asJSON bool
	return cli.Command{
		Name: "status", Short: "Show which agents are guarded, when each last called, and the policy in force",
		Long:  "It only reads files, and answers for this folder. bashrisk doctor also tries each hook.",
		Flags: func(set *flag.FlagSet) { set.BoolVar(&asJSON, "json", false, "print JSON") },
		Run: func(args []string) error {
			if len(args) > 0 {
				return errors.New("status takes no arguments; run it in the project that you mean")
			}
			where, err := host.Context("", "")
			if err != nil {
				return err
			}
			now := time.Now()
			report := status.Of(a.guard(), where, now)
			if asJSON {
				return jsonl.Write(a.stdout, report)
			}
			report.WriteText(a.stdout, where.Home, now)
			return nil
		},
	}
}
