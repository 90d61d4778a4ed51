package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// A Printer writes for a terminal. Every piece of the user's text goes through Safe.
type Printer struct {
	Out    io.Writer
	Colour bool
}

func (p Printer) paint(text string, attributes ...color.Attribute) string {
	if !p.Colour {
		return text
	}
	style := color.New(attributes...)
	style.EnableColor()
	return style.Sprint(text)
}

func severityColour(severity analyzer.Severity) color.Attribute {
	return [...]color.Attribute{analyzer.Info: color.FgCyan, analyzer.Warning: color.FgYellow, analyzer.Error: color.FgRed}[severity]
}

// Findings prints each finding with its source lines, and a blank line after it.
func (p Printer) Findings(source Source) {
	for i := range source.Findings {
		p.finding(source, &source.Findings[i])
	}
}

// A mark is one underlined place.
type mark struct {
	span    effect.Span
	line    int
	label   string
	primary bool
}

func (p Printer) finding(source Source, f *analyzer.Finding) {
	line, column := source.Position(f.Span.Start)
	marks := []mark{{span: f.Span, line: line, primary: true}}
	for _, note := range f.Related {
		if note.File == "" {
			noteLine, _ := source.Position(note.Span.Start)
			marks = append(marks, mark{span: note.Span, line: noteLine, label: note.Message})
		}
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return a.line - b.line })
	width := max(2, len(strconv.Itoa(marks[len(marks)-1].line)))
	margin := strings.Repeat(" ", width)
	frame := func(text string) string { return p.paint(text, color.FgBlue, color.Bold) }

	fmt.Fprintf(p.Out, "%s%s\n", p.heading(f), p.paint(": "+quote.Safe(shorten(f.Message)), color.Bold))
	fmt.Fprintf(p.Out, "%s%s %s:%d:%d\n%s %s\n", margin, frame("-->"), quote.Safe(source.Name), line, column, margin, frame("|"))
	shown := ""
	for _, m := range marks {
		quoted := quotationOf(source.Text, m.span)
		if row := fmt.Sprintf("%s %s", frame(fmt.Sprintf("%*d |", width, m.line)), quoted.line); row != shown {
			fmt.Fprintln(p.Out, row)
			shown = row
		}
		underline := frame(strings.Repeat("-", quoted.width) + " " + quote.Safe(m.label))
		if m.primary {
			underline = p.paint(strings.Repeat("^", quoted.width), severityColour(f.Severity), color.Bold)
		}
		fmt.Fprintf(p.Out, "%s %s %s%s\n", margin, frame("|"), strings.Repeat(" ", quoted.indent), underline)
	}
	for _, note := range f.Related {
		if note.File != "" {
			line, column := source.Of(note).Position(note.Span.Start)
			fmt.Fprintf(p.Out, "%s %s %s:%d:%d: %s\n", margin, frame("="), quote.Safe(note.File), line, column, quote.Safe(note.Message))
		}
	}
	if text := advice(f); text != "" {
		fmt.Fprintf(p.Out, "%s %s %s %s\n", margin, frame("="), p.paint("fix:", color.Bold), quote.Safe(text))
	}
	fmt.Fprintln(p.Out)
}

func (p Printer) heading(f *analyzer.Finding) string {
	return p.paint(fmt.Sprintf("%s[%s]", f.Severity, f.Rule.ID), severityColour(f.Severity), color.Bold)
}

func advice(f *analyzer.Finding) string {
	if f.Fix != nil {
		return f.Fix.Message
	}
	return f.Rule.Advice
}

// Verdict prints the verdict and score on one line.
func (p Printer) Verdict(result *analyzer.Result) {
	colour := [...]color.Attribute{analyzer.Allow: color.FgGreen, analyzer.Ask: color.FgYellow, analyzer.Deny: color.FgRed}[result.Verdict]
	partial := ""
	if !result.Complete {
		partial = "; not all of it could be seen into"
	}
	fmt.Fprintf(p.Out, "%s (score %d%s)\n", p.paint(result.Verdict.String(), colour, color.Bold), result.Score, partial)
}

// Effects prints what the source would do, one effect to a line.
func (p Printer) Effects(source Source) {
	if len(source.Effects) == 0 {
		fmt.Fprintln(p.Out, "It touches no file, process, host or setting.")
	}
	flagged := map[*effect.Effect]analyzer.Severity{}
	for _, f := range source.Findings {
		flagged[f.Effect] = max(flagged[f.Effect], f.Severity)
	}
	lastLine, _ := source.Position(len(strings.TrimRight(source.Text, "\r\n")))
	previous := ""
	for i := range source.Effects {
		e := &source.Effects[i]
		text := Describe(e)
		if severity, ok := flagged[e]; ok {
			text = p.paint(text, severityColour(severity))
		}
		place := ""
		if line, _ := source.Position(e.Span.Start); lastLine > 1 {
			place = fmt.Sprintf("line %-*d  ", len(strconv.Itoa(lastLine)), line)
		}
		if row := p.paint(fmt.Sprintf("%s%-10s", place, e.Kind.Category()), color.Faint) + "  " + text; row != previous {
			fmt.Fprintln(p.Out, row)
			previous = row
		}
	}
}

// Reasons prints each finding on one line.
func (p Printer) Reasons(source Source) {
	for _, f := range source.Findings {
		line, column := source.Position(f.Span.Start)
		fmt.Fprintf(p.Out, "%d:%d: %s: %s\n", line, column, p.heading(&f), quote.Safe(shorten(f.Message)))
	}
}

// Describe says what an effect does, and that it may not, in words that are safe for a terminal.
func Describe(e *effect.Effect) string {
	text := quote.Safe(shorten(e.String()))
	if e.Certainty == effect.May {
		text += ", in some cases"
	}
	return text
}
