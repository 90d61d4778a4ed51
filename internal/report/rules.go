package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// RuleList prints one line for each rule.
func (p Printer) RuleList(rules []*analyzer.Rule) {
	width := 0
	for _, rule := range rules {
		width = max(width, len(rule.ID))
	}
	for _, rule := range rules {
		id := p.paint(fmt.Sprintf("%-*s", width, rule.ID), color.Bold)
		fmt.Fprintf(p.Out, "%s  %-6s  %-7s  %s\n", id, rule.Class, rule.Severity, rule.Summary())
	}
}

// Rule prints a rule's manual.
func (p Printer) Rule(rule *analyzer.Rule) {
	fmt.Fprintf(p.Out, "%s (%s, %s): %s\n\n%s\n", p.paint(rule.ID, color.Bold), rule.Class, rule.Severity, rule.Summary(), rule.Explanation())
	p.examples("Reported:", color.FgRed, rule.Bad)
	p.examples("Not reported:", color.FgGreen, rule.Good)
	fmt.Fprintf(p.Out, "\n%s %s\n", p.paint("Fix:", color.Bold), rule.Advice)
}

func (p Printer) examples(title string, colour color.Attribute, examples []string) {
	if len(examples) > 0 {
		fmt.Fprintf(p.Out, "\n%s\n", p.paint(title, colour, color.Bold))
	}
	for _, example := range examples {
		fmt.Fprintln(p.Out)
		for line := range strings.SplitSeq(strings.TrimSuffix(example, "\n"), "\n") {
			fmt.Fprintf(p.Out, "    %s\n", quote.Safe(line))
		}
	}
}
