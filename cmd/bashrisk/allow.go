package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

func (a *app) allowCommand() cli.Command {
	var lasts time.Duration
	var revoke bool
	return cli.Command{
		Name: "allow", Operands: "ID", Short: "Let a stopped call pass, once or for a while",
		Long:    "ID is in the message of the stop, and in the log. It stands for that very command in that folder.",
		Example: "  bashrisk allow 3fa9c01e\n  bashrisk allow 3fa9c01e --for 30d",
		Flags: func(set *flag.FlagSet) {
			set.Func("for", "let it pass any number of times for this `long`, such as 30m, 12h or 30d", func(text string) (err error) {
				lasts, err = parseSpan(text)
				return err
			})
			set.BoolVar(&revoke, "revoke", false, "take an earlier allow back")
		},
		Run: func(args []string) error {
			if len(args) != 1 {
				return errors.New("give the one id that the stop has named")
			}
			return a.allow(args[0], lasts, revoke)
		},
	}
}

func parseSpan(text string) (time.Duration, error) {
	const longest = 366 * 24 * time.Hour
	text, factor := strings.ToLower(text), time.Duration(1)
	for unit, hours := range map[string]time.Duration{"d": 24, "w": 7 * 24} {
		if count, found := strings.CutSuffix(text, unit); found {
			text, factor = count+"h", hours
		}
	}
	span, err := time.ParseDuration(text)
	if err != nil || span <= 0 || span > longest/factor {
		return 0, errors.New("give a time of up to a year, such as 30m, 12h or 30d")
	}
	return span * factor, nil
}

func (a *app) allow(id string, lasts time.Duration, revoke bool) error {
	store := a.guard().Store
	entry, err := store.Find(id)
	if err != nil {
		return err
	}
	until := time.Now().Add(cmp.Or(lasts, state.OnceLasts))
	outcome := "allowed once"
	if lasts > 0 {
		outcome = "allowed until " + until.Format("2006-01-02 15:04")
	}
	if revoke {
		outcome, err = "no longer allowed", store.Revoke(entry.Digest)
	} else {
		err = store.Grant(entry.Digest, until, lasts == 0)
	}
	if err == nil {
		fmt.Fprintf(a.stdout, "%s, in %s:\n  %s\n", outcome, quote.Safe(entry.Cwd), quote.Safe(entry.Command))
	}
	return err
}
