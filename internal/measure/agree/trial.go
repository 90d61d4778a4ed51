package agree

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/measure/furnish"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
	"github.com/bashrisk/bashrisk/internal/report"
)

// A Trial is one command, predicted and run.
type Trial struct {
	Source report.Source
	// Furnished is what the container was given for the run.
	Furnished []furnish.Item
	Observed  *exec.Observation
	Proofs    []Proof
}

// How much of a run is shown to a person.
const (
	maxCell        = 72
	maxOutputLines = 10
)

// WriteText prints the prediction and the observation side by side.
func (t *Trial) WriteText(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "PREDICTED\tOBSERVED")
	for _, row := range Compare(t.Source.Effects, t.Observed.Effects) {
		left := "-"
		if e := row.Predicted; e != nil {
			if left = e.String(); e.Certainty == effect.May {
				left += ", in some cases"
			}
		}
		if len(row.Observed) == 0 {
			fmt.Fprintf(table, "%s\t-\n", cell(left))
		}
		for _, group := range row.Observed {
			fmt.Fprintf(table, "%s\t%s\n", cell(left), cell(group.String()))
			left = ""
		}
	}
	table.Flush()
	fmt.Fprintln(out)
	if names := t.Observed.Environment; len(names) > 0 {
		fmt.Fprintf(out, "changed in the environment: %s\n\n", cell(strings.Join(names, ", ")))
	}
	for _, item := range t.Furnished {
		fmt.Fprintln(out, "furnished:", cell(item.String()))
	}
	for _, dispute := range checkOf(&t.Observed.Evidence).Disputes {
		fmt.Fprintln(out, "the observer is at fault:", quote.Safe(dispute.String()))
	}
	t.writeOutput(out)
	printer := report.Printer{Out: out}
	printer.Reasons(t.Source)
	for _, proof := range t.Proofs {
		fmt.Fprintln(out, quote.Safe(proof.String()))
	}
	fmt.Fprint(out, "predicted: ")
	printer.Verdict(t.Source.Result)
	switch observed := t.Observed; {
	case observed.Inconclusive != "":
		fmt.Fprintf(out, "the run is inconclusive: %s\n", observed.Inconclusive)
	case observed.ExitCode >= 0:
		fmt.Fprintf(out, "the run exited with %d\n", observed.ExitCode)
	}
}

func (t *Trial) writeOutput(out io.Writer) {
	count := 0
	for line := range strings.Lines(t.Observed.Output) {
		if count++; count <= maxOutputLines {
			fmt.Fprintf(out, "> %s\n", cell(strings.TrimRight(line, "\n")))
		}
	}
	if count > maxOutputLines {
		fmt.Fprintf(out, "> … and %d more lines\n", count-maxOutputLines)
	}
	if count > 0 {
		fmt.Fprintln(out)
	}
}

func cell(text string) string { return longrun.Shorten(quote.Safe(text), maxCell) }

func (p Proof) String() string {
	switch {
	case p.Condition == "":
		return fmt.Sprintf("not tried: %s, since its condition cannot be arranged", p.Finding.Rule.ID)
	case len(p.Seen) == 0 && cutShort(p.Observed) != "":
		return fmt.Sprintf("inconclusive: %s, with %s, since %s", p.Finding.Rule.ID, p.Condition, cutShort(p.Observed))
	case len(p.Seen) == 0:
		return fmt.Sprintf("not confirmed: %s, with %s", p.Finding.Rule.ID, p.Condition)
	default:
		return fmt.Sprintf("confirmed: with %s this %s", p.Condition, p.Seen)
	}
}
