package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/bashrisk/bashrisk/internal/advisory"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/host"
)

const osvArchives = "https://osv-vulnerabilities.storage.googleapis.com"

func (a *app) advisoriesCommand() cli.Command {
	var from string
	var replace bool
	return cli.Command{
		Name: "advisories", Operands: "[update | import ZIP|FOLDER...]",
		Short: "Keep the index of known malware that installs are checked against",
		Long: `update downloads OSV's archives, and makes a new index of them. import adds the OSV records in
archives or folders to the index. If either fails, the index stays as it was. With neither, it describes the index.`,
		Example: "  bashrisk advisories update\n  bashrisk advisories import all.zip",
		Flags: func(set *flag.FlagSet) {
			set.StringVar(&from, "from", osvArchives, "for update: the `address` that has ECOSYSTEM/all.zip")
			set.BoolVar(&replace, "replace", false, "for import: drop what the index holds")
		},
		Run: func(args []string) error {
			switch {
			case len(args) == 1 && args[0] == "update" && !replace:
				return a.handOver("bashrisk-exec", []string{"advisories", "update", "--from", from})
			case len(args) > 1 && args[0] == "import" && from == osvArchives:
				return a.importAdvisories(args[1:], replace)
			case len(args) == 0 && !replace && from == osvArchives:
				return a.describeAdvisories()
			default:
				return errors.New("use advisories update [--from ADDRESS], or advisories import [--replace] ZIP|FOLDER")
			}
		},
	}
}

func (a *app) importAdvisories(paths []string, replace bool) error {
	advisory.SpareMemory()
	var builder advisory.Builder
	for _, path := range paths {
		if err := builder.AddPath(context.Background(), path); err != nil {
			return fmt.Errorf("%w; the index is unchanged", err)
		}
	}
	index := advisory.FileIn(host.StateFolder())
	if !replace {
		if err := builder.Keep(index); err != nil {
			return fmt.Errorf("%w; --replace makes a new one", err)
		}
	}
	summary, err := builder.Write(index, time.Now())
	if err == nil {
		fmt.Fprintln(a.stdout, builder.Report(summary))
	}
	return err
}

func (a *app) describeAdvisories() error {
	summary, err := advisory.Verify(advisory.FileIn(host.StateFolder()))
	switch {
	case errors.Is(err, advisory.ErrNoIndex):
		fmt.Fprintf(a.stdout, "%v; bashrisk advisories update makes one\n", err)
	case err != nil:
		return err
	default:
		fmt.Fprintln(a.stdout, "advisories:", summary.Describe(time.Now()))
	}
	return nil
}

func (d *diagnosis) examineAdvisories(index string, now time.Time) {
	const stale = 7 * 24 * time.Hour
	switch summary, err := advisory.Verify(index); {
	case errors.Is(err, advisory.ErrNoIndex):
		d.note("packages are not checked for known malware until you run bashrisk advisories update")
	case err != nil:
		d.say("advisories", fmt.Errorf("%w; run bashrisk advisories update", err))
	default:
		d.say("advisories: "+summary.Describe(now), nil)
		if now.Sub(summary.Built) > stale {
			d.note("the index is more than a week old; bashrisk advisories update renews it")
		}
	}
}
