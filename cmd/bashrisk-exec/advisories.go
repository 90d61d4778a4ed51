package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"time"

	"github.com/bashrisk/bashrisk/internal/advisory"
	"github.com/bashrisk/bashrisk/internal/advisory/fetch"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/host"
)

func advisoriesCommand(ctx context.Context, out streams) cli.Command {
	var from string
	return cli.Command{
		Name: "advisories", Operands: "update", Short: "Download OSV's archives, and make a new index of them",
		Flags: func(set *flag.FlagSet) { set.StringVar(&from, "from", "", "the `address` that has ECOSYSTEM/all.zip") },
		Run: func(args []string) error {
			base, err := url.Parse(from)
			switch {
			case len(args) != 1 || args[0] != "update":
				return errors.New("use bashrisk advisories update")
			case err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http":
				return errors.New("--from takes an address that starts with https:// or http://")
			}
			if err := updateAdvisories(ctx, base, advisory.FileIn(host.StateFolder()), out); err != nil {
				return fmt.Errorf("%w; the index is unchanged", err)
			}
			return nil
		},
	}
}

// updateAdvisories lets a mirror lack an ecosystem, or have it empty, unless the index would lose its records by that.
func updateAdvisories(ctx context.Context, base *url.URL, index string, out streams) error {
	advisory.SpareMemory()
	var builder advisory.Builder
	for i := range advisory.Ecosystems {
		ecosystem, before := &advisory.Ecosystems[i], builder.Read
		err := fetch.Archive(ctx, &builder, base, ecosystem.Name)
		switch {
		case err != nil && !errors.Is(err, fetch.ErrNotFound):
			return err
		case builder.Read > before:
			fmt.Fprintf(out.stderr, "%s: %d\n", ecosystem.Name, builder.Read-before)
		case ecosystem.IsIn(index):
			return fmt.Errorf("%s has no records for %s, and the index has some", base.Redacted(), ecosystem.Name)
		default:
			fmt.Fprintf(out.stderr, "%s: none at this address\n", ecosystem.Name)
		}
	}
	if builder.Read == 0 {
		return fmt.Errorf("%s has no archive of OSV records", base.Redacted())
	}
	summary, err := builder.Write(index, time.Now())
	if err == nil {
		fmt.Fprintln(out.stdout, builder.Report(summary))
	}
	return err
}
