package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

type allowFlags struct {
	lasts              time.Duration
	revoke, list, json bool
}

func (a *app) allowCommand() cli.Command {
	var flags allowFlags
	return cli.Command{
		Name: "allow", Operands: "ID", Short: "Let a stopped call pass, once or for a while",
		Long: `ID is in the message of the stop, and in the log. It stands for that very command in
that folder. What a managed policy stops, or a project's denies, cannot be allowed.`,
		Example: "  bashrisk allow 3fa9c01e\n  bashrisk allow 3fa9c01e --for 30d\n  bashrisk allow --list",
		Flags: func(set *flag.FlagSet) {
			set.Func("for", "let it pass any number of times for this `long`, such as 30m, 12h or 30d", func(text string) (err error) {
				flags.lasts, err = parseSpan(text)
				return err
			})
			set.BoolVar(&flags.revoke, "revoke", false, "take an earlier allow back")
			set.BoolVar(&flags.list, "list", false, "list what is allowed now")
			set.BoolVar(&flags.json, "json", false, "print the list as JSON")
		},
		Run: func(args []string) error {
			switch {
			case flags.list && (len(args) > 0 || flags.revoke || flags.lasts > 0):
				return errors.New("--list takes no id, --for or --revoke")
			case flags.list:
				return a.listGrants(flags.json)
			case flags.json:
				return errors.New("--json goes with --list")
			case len(args) != 1:
				return errors.New("give the one id that the stop has named, or --list")
			case flags.revoke:
				return a.revoke(args[0])
			default:
				return a.allow(args[0], flags.lasts)
			}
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

const minuteLayout = "2006-01-02 15:04"

func (a *app) allow(id string, lasts time.Duration) error {
	store := a.guard().Store
	entry, err := store.Find(id)
	switch {
	case err != nil:
		return err
	case entry.HeldBy == managedFile && entry.HeldBy != "":
		return fmt.Errorf("%s cannot be allowed: the managed policy %s holds it; ask whoever keeps that file", entry.ID, entry.HeldBy)
	case entry.HeldBy != "":
		return fmt.Errorf("%s cannot be allowed: the project's policy %s denies it; change that file, or run the command yourself",
			entry.ID, entry.HeldBy)
	case entry.Verdict != analyzer.Allow.String() && entry.Grounds != nil && !entry.Grounds.ByGrant:
		return fmt.Errorf("%s cannot be allowed, as no grant passes this stop: %s", entry.ID, quote.Safe(entry.Reason))
	}
	until := time.Now().Add(cmp.Or(lasts, state.OnceLasts))
	outcome := "allowed once"
	if lasts > 0 {
		outcome = "allowed until " + until.Format(minuteLayout)
	}
	if err := store.Grant(entry.Digest, until, lasts == 0); err != nil {
		return err
	}
	a.showGrant(outcome, &state.Grant{Folder: entry.Cwd, Command: cmp.Or(entry.Shown, entry.Command)})
	return nil
}

// revoke goes by the grants and not by the log, which may have dropped the call since.
func (a *app) revoke(id string) error {
	store := a.guard().Store
	grants, err := store.Grants(time.Now())
	grants = slices.DeleteFunc(grants, func(grant state.Grant) bool { return !strings.EqualFold(grant.ID(), id) })
	if err != nil || len(grants) == 0 {
		return cmp.Or(err, fmt.Errorf("nothing with the id %q is allowed now; see bashrisk allow --list", id))
	}
	for i := range grants {
		if err := store.Revoke(grants[i].Digest); err != nil {
			return err
		}
		a.showGrant("no longer allowed", &grants[i])
	}
	return nil
}

func (a *app) showGrant(heading string, grant *state.Grant) {
	if grant.Folder != "" {
		heading += ", in " + grant.Folder
	}
	// The release that logged it may have masked less.
	command := cmp.Or(mask.Text(grant.Command), "(a call that the log no longer holds)")
	fmt.Fprintf(a.stdout, "%s:\n  %s\n", quote.Safe(heading), quote.Safe(command))
}

// A listedGrant is a grant as allow --list --json prints it.
type listedGrant struct {
	ID      string `json:"id"`
	Command string `json:"command"`
	Folder  string `json:"folder"`
	Until   string `json:"until"`
	Once    bool   `json:"once"`
}

func (a *app) listGrants(asJSON bool) error {
	grants, err := a.guard().Store.Grants(time.Now())
	if err != nil {
		return err
	}
	if asJSON {
		listed := make([]listedGrant, len(grants))
		for i, grant := range grants {
			listed[i] = listedGrant{grant.ID(), mask.Text(grant.Command), grant.Folder, grant.Until.UTC().Format(time.RFC3339), grant.Once}
		}
		return jsonl.Write(a.stdout, map[string][]listedGrant{"grants": listed})
	}
	if len(grants) == 0 {
		fmt.Fprintln(a.stdout, "no stopped call is allowed now")
	}
	for i, grant := range grants {
		heading := grant.ID() + "  until "
		if grant.Once {
			heading = grant.ID() + "  once, until "
		}
		a.showGrant(heading+grant.Until.Local().Format(minuteLayout), &grants[i])
	}
	return nil
}
