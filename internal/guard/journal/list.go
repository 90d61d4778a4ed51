// Package journal shows the decision log to a person: as a list, one stop with its grounds, or a stop as a case to report.
package journal

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// A Filter chooses decisions. Its zero value takes all of them.
type Filter struct {
	OnlyStops bool
	// Agent and Rule are exact. Text is an id or a piece of the command, in any letter case.
	Agent, Rule, Text string
	// Folders hold the working directory or the workspace.
	Folders []string
	Since   time.Time
}

func (f *Filter) takes(e *state.Entry) bool {
	holds := func(folder string) bool { return effect.Within(e.Cwd, folder) || e.Workspace == folder }
	return (!f.OnlyStops || isStop(e)) && (f.Agent == "" || e.Agent == f.Agent) && (f.Rule == "" || e.Rule == f.Rule) &&
		(f.Folders == nil || slices.ContainsFunc(f.Folders, holds)) && !timeOf(e).Before(f.Since) &&
		(strings.EqualFold(e.ID, f.Text) || strings.Contains(strings.ToLower(title(e)), strings.ToLower(f.Text)))
}

// isStop reports whether a call was asked about or denied.
func isStop(e *state.Entry) bool { return e.Verdict != analyzer.Allow.String() }

// timeOf returns when a decision was made; the zero time if its line does not tell.
func timeOf(e *state.Entry) time.Time {
	at, _ := time.Parse(time.RFC3339, e.Time)
	return at
}

// title is the call as the agent made it.
func title(e *state.Entry) string { return cmp.Or(e.Shown, e.Command, e.Tool) }

// Select returns the latest decisions that a filter takes, newest first, and whether there are more. A limit of 0 is none.
func Select(store state.Store, filter *Filter, limit int) (entries []state.Entry, hasMore bool, err error) {
	entries = []state.Entry{}
	for entry, err := range store.Entries("") {
		if err != nil {
			return entries, false, err
		}
		if !filter.takes(&entry) {
			continue
		}
		if limit > 0 && len(entries) == limit {
			return entries, true, nil
		}
		entries = append(entries, remasked(entry))
	}
	return entries, false, nil
}

// remasked hides the secrets that the release which wrote a line did not know.
func remasked(e state.Entry) state.Entry {
	secrets := mask.Read(e.Command, nil, len(e.Command))
	e.Command, e.Reason = secrets.Part(effect.Span{End: len(e.Command)}), secrets.Message(e.Reason)
	return e
}

// answer is the verdict, or for a call that passed in a way of its own, that way.
func answer(e *state.Entry) string {
	switch {
	case e.Granted:
		return "granted"
	case e.Paused:
		return "paused"
	case e.Approved && e.Prompt:
		return "approved"
	default:
		return e.Verdict
	}
}

func localTime(e *state.Entry) string {
	if at := timeOf(e); !at.IsZero() {
		return at.Local().Format("2006-01-02 15:04")
	}
	return "-"
}

// oneLine returns text that is safe for a terminal, with at most so many characters.
func oneLine(text string, most int) string {
	if text = quote.Safe(text); utf8.RuneCountInString(text) > most {
		return string([]rune(text)[:most-1]) + "…"
	}
	return text
}

// WriteList prints a line for each decision, and under it the reason if it has one.
func WriteList(out io.Writer, entries []state.Entry) {
	const widestCell, widestCall = 20, 100
	rows := [][]string{{"TIME", "ID", "AGENT", "PROJECT", "ANSWER"}}
	for i := range entries {
		e := &entries[i]
		rows = append(rows, []string{localTime(e), e.ID, e.Agent, path.Base(cmp.Or(e.Workspace, e.Cwd, "-")), answer(e)})
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = oneLine(row[i], widestCell)
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
		}
	}
	for i, row := range rows {
		var start strings.Builder
		for column, cell := range row {
			fmt.Fprintf(&start, "%-*s  ", widths[column], cell)
		}
		if i == 0 {
			fmt.Fprintf(out, "%sCALL\n", &start)
			continue
		}
		e := &entries[i-1]
		fmt.Fprintf(out, "%s%s\n", &start, oneLine(title(e), widestCall))
		if e.Reason != "" {
			fmt.Fprintf(out, "%*s%s%s\n", widths[0]+2, "", oneLine(e.Reason, widestCall), bracketed(e.Rule))
		}
	}
}

func bracketed(rule string) string {
	if rule == "" {
		return ""
	}
	return " [" + quote.Safe(rule) + "]"
}

// Activity is what the log tells of the agents' work.
type Activity struct {
	// LastCall has the time of each agent's.
	LastCall map[string]time.Time
	// Calls and Stops count those since some time.
	Calls, Stops int
}

// ActivityIn reads the whole log.
func ActivityIn(store state.Store, since time.Time) (Activity, error) {
	activity := Activity{LastCall: map[string]time.Time{}}
	for entry, err := range store.Entries("") {
		if err != nil {
			return activity, err
		}
		at := timeOf(&entry)
		if at.After(activity.LastCall[entry.Agent]) {
			activity.LastCall[entry.Agent] = at
		}
		if at.Before(since) || entry.Prompt {
			continue
		}
		if activity.Calls++; isStop(&entry) {
			activity.Stops++
		}
	}
	return activity, nil
}
