package agree

import (
	"fmt"
	"io"
	"strconv"
	"text/tabwriter"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// A headline is one of the main figures, in words.
type headline struct{ Name, Figure, Basis string }

func (s *Summary) headlines() []headline {
	verdicts := func(c *Confusion) string {
		return fmt.Sprintf("%s verdicts the same; %d allowed, but observed as ask or deny", c.Agreement(), c.Misses())
	}
	lines := []headline{
		{"conclusive", s.Conclusive.Percent(), fmt.Sprintf("%s cases; %d on the first run", s.Conclusive, s.ConclusiveBare.Part)},
		{"effect recall", s.Recall.Percent(), fmt.Sprintf("%s observed groups; %d misses in opaque code", s.Recall, s.OpaqueMisses)},
		{"effect precision", s.Precision.Percent(), s.Precision.String() + ` "will" predictions`},
		{"file recall", s.FileRecall.Estimate().Percent(), fmt.Sprintf("the mean of %d cases that changed a file", s.FileRecall.Count)},
		{"file precision", s.FilePrecision.Estimate().Percent(), fmt.Sprintf("the mean of %d cases that named one", s.FilePrecision.Count)},
		{"cases with files", s.WithFiles.Percent(), s.WithFiles.String() + " changed or named a file"},
		{"kappa", s.Confusion.Kappa().Decimal(), verdicts(&s.Confusion)},
		{`only "may"`, s.Hedging().Percent(), fmt.Sprintf("%s predictions were unsure; %d came true", s.Hedging(), s.May.Part)},
		{`"if" confirmed`, s.If.Percent(), s.If.String() + " whose condition was made true"},
	}
	if blind := &s.WithoutDisk; blind.Confusion.Agreement().Whole > 0 {
		lines = append(lines,
			headline{"no disk: recall", blind.Recall.Percent(), blind.Recall.String() + " observed groups"},
			headline{"no disk: precision", blind.Precision.Percent(), blind.Precision.String() + ` "will" predictions`},
			headline{"no disk: kappa", blind.Confusion.Kappa().Decimal(), verdicts(&blind.Confusion)},
			headline{`no disk: only "may"`, blind.Hedging().Percent(), blind.Hedging().String() + " predictions"})
	}
	if s.Witnessed.Whole > 0 {
		basis := fmt.Sprintf("%s runs; %d had no witness", s.Undisputed, s.Witnessed.Whole-s.Witnessed.Part)
		lines = append(lines, headline{"trace fits the disk", s.Undisputed.Percent(), basis})
	}
	if s.Repeatable.Whole > 0 {
		lines = append(lines, headline{"repeatable", s.Repeatable.Percent(), s.Repeatable.String() + " cases run twice"})
	}
	return lines
}

// WriteText prints the report for a terminal, where the end stays in view: the disagreements first, the totals last.
func (s *Summary) WriteText(out io.Writer) {
	for i := range s.Outcomes {
		o := &s.Outcomes[i]
		if found := o.Disagreements(); len(found) > 0 {
			fmt.Fprintf(out, "%s: %s\n", quote.Safe(o.ID), longrun.Shorten(quote.Safe(o.Command), 2*maxCell))
			for _, line := range found {
				fmt.Fprintf(out, "  %s\n", quote.Safe(line))
			}
			fmt.Fprintln(out)
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer table.Flush()
	writeBreakdown(table, "RULE", s.Rules)
	writeBreakdown(table, "CATEGORY", s.Categories)
	fmt.Fprintln(table, "VERDICT\tobserved allow\task\tdeny")
	for predicted, row := range s.Confusion {
		fmt.Fprintf(table, "predicted %s\t%d\t%d\t%d\n", verdicts[predicted], row[0], row[1], row[2])
	}
	fmt.Fprintln(table)
	for _, line := range s.headlines() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", line.Name, line.Figure, line.Basis)
	}
	fmt.Fprintln(table, "The ranges are 95% intervals.")
	for _, line := range s.leftOut() {
		fmt.Fprintln(table, quote.Safe(line))
	}
}

// leftOut says what the figures do not count.
func (s *Summary) leftOut() []string {
	var lines []string
	for _, part := range []struct {
		name  string
		tally longrun.Tally
	}{
		{"Skipped", s.Skipped}, {"Inconclusive", s.Inconclusive}, {"Predicted but not observable", s.NotObservable},
		{"Furnished", s.Furnished}, {"Calls left out as noise", s.Noise},
	} {
		if len(part.tally) > 0 {
			lines = append(lines, part.name+": "+part.tally.String())
		}
	}
	if len(s.Methods) > 1 || len(s.Methods) == 1 && s.Methods[strconv.Itoa(method)] == 0 {
		lines = append(lines, fmt.Sprintf("Today's method is %d. These results were made by method %s", method, s.Methods))
	}
	return lines
}

func writeBreakdown(table io.Writer, heading string, parts []*Figures) {
	if len(parts) == 0 {
		return
	}
	fmt.Fprintf(table, "%s\tCONCLUSIVE\tRECALL\tPRECISION\tFILE RECALL\tFILE PRECISION\tSAME VERDICT\tKAPPA\n", heading)
	for _, f := range parts {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", quote.Safe(f.Name), f.Conclusive, f.Recall.Percent(), f.Precision.Percent(),
			f.FileRecall.Estimate().Percent(), f.FilePrecision.Estimate().Percent(), f.Confusion.Agreement(), f.Confusion.Kappa().Decimal())
	}
	fmt.Fprintln(table)
}
