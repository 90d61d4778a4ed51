package main

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/undo"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

func (a *app) summaryCommand() cli.Command {
	var asJSON bool
	return cli.Command{
		Name: "summary", Operands: "[CONVERSATION]", Short: "Sum up what a conversation was denied, and what was saved",
		Long:  "CONVERSATION is the start of its id. The default is the newest one in this workspace.",
		Flags: func(set *flag.FlagSet) { set.BoolVar(&asJSON, "json", false, "print JSON") },
		Run: func(args []string) error {
			if len(args) > 1 {
				return fmt.Errorf("got %d arguments; give at most one conversation", len(args))
			}
			return a.summary(strings.Join(args, ""), asJSON)
		},
	}
}

// A conversationSummary is what the log and the saves tell of one conversation. Its lists are in the order of the calls.
type conversationSummary struct {
	Conversation string        `json:"conversation"`
	Calls        int           `json:"calls"`
	Denied       []state.Entry `json:"denied"`
	// NotSaved are the calls that went on although some of their save failed.
	NotSaved []state.Entry `json:"not_saved"`
	Saves    []undo.Listed `json:"saves"`
}

func (a *app) summary(start string, asJSON bool) error {
	here, err := a.savesHere()
	if err != nil {
		return err
	}
	folders := append(host.OtherWorkTrees(here.folder), here.folder)
	sum := conversationSummary{Denied: []state.Entry{}, NotSaved: []state.Entry{}}
	for entry, err := range a.guard().Store.Entries(start) {
		if err != nil {
			return err
		}
		isHere := entry.Cwd == "" || slices.ContainsFunc(folders, func(folder string) bool { return effect.Within(entry.Cwd, folder) })
		if sum.Calls == 0 && (start == "" && isHere || start != "" && strings.HasPrefix(entry.Session, start)) {
			sum.Conversation = entry.Session
		} else if sum.Calls == 0 || entry.Session != sum.Conversation || entry.Session == "" && !isHere {
			continue
		}
		if sum.Calls++; entry.Verdict == analyzer.Deny.String() {
			sum.Denied = slices.Insert(sum.Denied, 0, entry)
		} else if entry.NotSaved != "" {
			sum.NotSaved = slices.Insert(sum.NotSaved, 0, entry)
		}
	}
	if sum.Calls == 0 && start != "" {
		return fmt.Errorf("the log holds no conversation that starts with %q", start)
	}
	var saves []*undo.Save
	if sum.Calls > 0 {
		if saves, err = here.store.ListConversation(sum.Conversation, folders...); err != nil {
			a.complain(err)
		}
	}
	saves = undo.Major(saves)
	slices.Reverse(saves)
	if sum.Saves = undo.Listing(saves); asJSON {
		return jsonl.Write(a.stdout, sum)
	}
	a.writeSummary(&sum, saves, here.layout)
	return nil
}

func (a *app) writeSummary(sum *conversationSummary, saves []*undo.Save, layout effect.Layout) {
	fmt.Fprintf(a.stdout, "%s: %d denied, %s\n", counted(sum.Calls, "call"), len(sum.Denied), counted(len(saves), "save"))
	if len(sum.Denied) > 0 {
		fmt.Fprintln(a.stdout, "\nDenied; bashrisk allow ID lets one pass:")
	}
	for _, entry := range sum.Denied {
		fmt.Fprintf(a.stdout, "%s  %s\n          %s\n", entry.ID, quote.Safe(cmp.Or(entry.Shown, entry.Command)), quote.Safe(entry.Reason))
	}
	if len(sum.NotSaved) > 0 {
		fmt.Fprintln(a.stdout, "\nNot saved in full:")
	}
	for _, entry := range sum.NotSaved {
		fmt.Fprintf(a.stdout, "%s  %s\n          %s\n", entry.ID, quote.Safe(cmp.Or(entry.Shown, entry.Command)), quote.Safe(entry.NotSaved))
	}
	if len(saves) > 0 {
		fmt.Fprintln(a.stdout, "\nSaved; bashrisk undo ID restores one:")
		undo.WriteList(a.stdout, saves, layout)
	}
}
