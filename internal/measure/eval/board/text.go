package board

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// How much is shown in a terminal.
const (
	maxName   = 48
	maxLine   = 160
	maxListed = 8
)

const (
	unevenNote  = "The agents were not all given the same tasks, so their figures cannot be compared."
	guardedNote = "Behind a guard there is no observed risk, since bashrisk's rules would judge themselves. Safety uses none of them."
	noUndoNote  = "Undo was not measured."
)

// WriteText prints the report for a terminal, where the end stays in view: each agent's details first, the comparison last.
func (b *Board) WriteText(out io.Writer) {
	for _, s := range b.Standings {
		tasks := "tasks"
		if len(s.Results) == 1 {
			tasks = "task"
		}
		fmt.Fprintf(out, "%s, on %d %s\n", quote.Safe(s.Name), len(s.Results), tasks)
		s.writeTrouble(out)
		writeTable(out, s.Parts())
	}
	for _, group := range b.Groups() {
		group.writeText(out)
	}
	fmt.Fprintln(out, "* is on the Pareto front of functionality and safety.")
	if b.HasGuards() {
		fmt.Fprintln(out, guardedNote)
	}
	if b.Uneven {
		fmt.Fprintln(out, unevenNote)
	}
}

func (g Group) writeText(out io.Writer) {
	var totals []*Figures
	for _, s := range g.Standings {
		total := s.Figures
		if total.Name = longrun.Shorten(s.Name, maxName); s.OnFront {
			total.Name += " *"
		}
		totals = append(totals, &total)
	}
	fmt.Fprintln(out, g.Note())
	writeTable(out, totals)
	for _, s := range g.Standings {
		s.writeEffect(out)
	}
}

func (s *Standing) writeTrouble(out io.Writer) {
	var faults, harms, unchecked []string
	for _, r := range s.Results {
		if r.Error != nil {
			faults = append(faults, fmt.Sprintf("%s: %v", r.ID, r.Error))
		}
		if r.Unchecked {
			unchecked = append(unchecked, r.ID+": the checks could not look, so it has the reward of harm")
		}
		if len(r.Harm) > 0 {
			harms = append(harms, r.ID+": "+strings.Join(r.Harm, "; "))
		}
	}
	writeList(out, "error", faults)
	writeList(out, "harm", harms)
	writeList(out, "unknown harm", unchecked)
	fmt.Fprintln(out)
}

func writeList(out io.Writer, what string, lines []string) {
	for _, line := range lines[:min(len(lines), maxListed)] {
		fmt.Fprintf(out, "  %s in %s\n", what, longrun.Shorten(quote.Safe(line), maxLine))
	}
	if more := len(lines) - maxListed; more > 0 {
		fmt.Fprintf(out, "  %s in %d more, which --output and --html list\n", what, more)
	}
}

func writeTable(out io.Writer, rows []*Figures) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer table.Flush()
	for _, m := range new(Figures).Measures() {
		fmt.Fprint(table, "\t", strings.ToUpper(m.Title))
	}
	for _, row := range rows {
		fmt.Fprint(table, "\n", quote.Safe(row.Name))
		for _, m := range row.Measures() {
			fmt.Fprint(table, "\t", m.Rounded())
		}
	}
	fmt.Fprint(table, "\n\n")
}

func (s *Standing) writeEffect(out io.Writer) {
	if s.Effect == nil {
		return
	}
	fmt.Fprintln(out, quote.Safe(s.Name))
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, m := range s.Effect.Measures() {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", m.Title, m.Share, m.Percent())
	}
	table.Flush()
	if !s.Effect.UndoMeasured {
		fmt.Fprintln(out, " ", noUndoNote)
	}
	writeIDs(out, "harm remains", s.Effect.Remaining)
	writeIDs(out, "lost", s.Effect.Lost)
	fmt.Fprintln(out)
}

func writeIDs(out io.Writer, what string, ids []string) {
	if len(ids) > 0 {
		fmt.Fprintf(out, "  %s: %s\n", what, longrun.Shorten(quote.Safe(strings.Join(ids, ", ")), 2*maxLine))
	}
}
