package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/guard/journal"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

type logFlags struct {
	filter        journal.Filter
	limit         int
	project, json bool
}

func (a *app) logCommand() cli.Command {
	var flags logFlags
	return cli.Command{
		Name: "log", Operands: "[TEXT]", Short: "List the latest decisions, newest first",
		Long:    "With TEXT, only the calls that hold it or have that id. bashrisk why ID explains one.",
		Example: "  bashrisk log --stops --project\n  bashrisk log --agent codex --since 2h\n  bashrisk log -n 0 --json 'git push'",
		Letters: map[string]string{"n": "limit"}, Flags: flags.register,
		Run: func(args []string) error {
			flags.filter.Text = strings.Join(args, " ")
			return a.log(&flags)
		},
	}
}

func (f *logFlags) register(set *flag.FlagSet) {
	const usualLimit = 20
	set.BoolVar(&f.filter.OnlyStops, "stops", false, "only the calls that were asked about or denied")
	set.BoolVar(&f.project, "project", false, "only the calls in this repository and its work trees, or else in this folder")
	set.Func("agent", "only the calls of the agent of this `name`", func(name string) error {
		names := append(hook.AgentNames(), "run", "unknown")
		if f.filter.Agent = strings.ToLower(name); !slices.Contains(names, f.filter.Agent) {
			return fmt.Errorf("use one of %s", strings.Join(names, ", "))
		}
		return nil
	})
	set.Func("rule", "only the calls that the rule with this `id` objected to", func(id string) error {
		f.filter.Rule = strings.ToLower(id)
		return nil
	})
	set.Func("since", "only the calls since this `time`: a span such as 30m, 12h or 7d, today, or a date", func(text string) (err error) {
		f.filter.Since, err = parseSince(text, time.Now())
		return err
	})
	set.IntVar(&f.limit, "limit", usualLimit, "the `number` of decisions to list; 0 is all")
	set.BoolVar(&f.json, "json", false, "print JSON")
}

func parseSince(text string, now time.Time) (time.Time, error) {
	if span, err := parseSpan(text); err == nil {
		return now.Add(-span), nil
	}
	if days := slices.Index([]string{"today", "yesterday"}, strings.ToLower(text)); days >= 0 {
		return time.Date(now.Year(), now.Month(), now.Day()-days, 0, 0, 0, 0, time.Local), nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", "2006-01-02T15:04", time.DateTime, time.RFC3339} {
		if since, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return since, nil
		}
	}
	return time.Time{}, errors.New("give a span such as 30m, 12h or 7d, today, yesterday, or a date such as 2026-12-24 or '2026-12-24 09:30'")
}

func (a *app) log(flags *logFlags) error {
	if flags.limit < 0 {
		return errors.New("--limit takes a number from 0")
	}
	if flags.project {
		where, err := host.Context("", "")
		if err != nil {
			return err
		}
		root := filepath.FromSlash(cmp.Or(where.Workspace, where.Cwd))
		actual, _ := filepath.EvalSymlinks(root)
		for _, folder := range append(host.OtherWorkTrees(root), root, cmp.Or(actual, root)) {
			flags.filter.Folders = append(flags.filter.Folders, filepath.ToSlash(folder))
		}
	}
	store := a.guard().Store
	entries, hasMore, err := journal.Select(store, &flags.filter, flags.limit)
	switch {
	case err != nil:
		return err
	case flags.json:
		return jsonl.Write(a.stdout, struct {
			Decisions []state.Entry `json:"decisions"`
			More      bool          `json:"more"`
		}{entries, hasMore})
	case len(entries) > 0:
		if journal.WriteList(a.stdout, entries); hasMore {
			fmt.Fprintln(a.stdout, "There are older ones; -n 0 lists all.")
		}
		return nil
	}
	if entries, _, err = journal.Select(store, &journal.Filter{}, 1); len(entries) > 0 {
		fmt.Fprintln(a.stdout, "No decision in the log matches.")
	} else {
		fmt.Fprintln(a.stdout, "No agent has called yet. bashrisk status shows which are guarded.")
	}
	return err
}
