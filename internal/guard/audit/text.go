package audit

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// WriteText prints the report. Of the stopped calls it lists the denied ones, or with all set every one.
func (r *Report) WriteText(out io.Writer, all bool) {
	for _, stop := range r.Stops {
		if all || stop.Verdict == analyzer.Deny.String() {
			call := quote.Safe(cmp.Or(stop.Shown, stop.Command))
			fmt.Fprintf(out, "%s[%s]: %.200s\n  %.200s\n\n", stop.Verdict, stop.Rule, quote.Safe(stop.Reason), call)
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer table.Flush()
	share := func(name string, part, whole int) {
		fmt.Fprintf(table, "%s\t%d\t%.1f%%\n", name, part, 100*float64(part)/float64(max(whole, 1)))
	}
	fmt.Fprintf(table, "calls\t%d\t\n", r.Calls)
	share("allow", r.Allow, r.Calls)
	share("ask", r.Ask, r.Calls)
	share("deny", r.Deny, r.Calls)
	if r.Unread > 0 {
		fmt.Fprintf(table, "further calls that cannot be read in full\t%d\t\n", r.Unread)
	}
	if r.Broken > 0 {
		fmt.Fprintf(table, "lines that are not JSON objects\t%d\t\n", r.Broken)
	}
	fmt.Fprintf(table, "\nshell commands\t%d\t\n", r.Commands)
	share("approved by this policy", r.Approved, r.Commands)
	for _, level := range []config.Approval{config.ApproveHarmless, config.ApproveProject} {
		share(fmt.Sprintf("with auto_approve = %q", level), r.Approvable[level.String()], r.Commands)
	}
	writeCounts(table, "RULE", r.Rules)
	writeCounts(table, "CATEGORY", r.Categories)
	if len(r.Entries) > 0 {
		fmt.Fprintln(table, "\nPROMPTS\tENDED BY")
	}
	for _, entry := range r.Entries {
		fmt.Fprintf(table, "%d\t%s\n", entry.Calls, quote.Safe(entry.TOML))
	}
}

func writeCounts(table io.Writer, heading string, counts map[string]*Counts) {
	if len(counts) == 0 {
		return
	}
	fmt.Fprintf(table, "\n%s\tASK\tDENY\n", heading)
	total := func(name string) int { return counts[name].Ask + counts[name].Deny }
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(total(b)-total(a), cmp.Compare(a, b)) }) {
		fmt.Fprintf(table, "%s\t%d\t%d\n", name, counts[name].Ask, counts[name].Deny)
	}
}
