package cli

import (
	"flag"
	"fmt"
	"strings"
	"text/tabwriter"
)

func (p *Program) help(c *Command) {
	table := tabwriter.NewWriter(p.Out, 0, 0, 3, ' ', 0)
	defer table.Flush()
	if c == nil {
		fmt.Fprintf(table, "%s\n\nUsage:\n  %s COMMAND [flags]\n\nCommands:\n", p.Short, p.Name)
		for _, command := range p.Commands {
			fmt.Fprintf(table, "  %s\t%s\n", command.Name, command.Short)
		}
	} else {
		fmt.Fprintf(table, "%s.\n", c.Short)
		if c.Long != "" {
			fmt.Fprintf(table, "\n%s\n", c.Long)
		}
		fmt.Fprintf(table, "\nUsage:\n  %s\n", strings.TrimSpace(p.Name+" "+c.Name+" [flags] "+c.Operands))
		if c.Example != "" {
			fmt.Fprintf(table, "\nExamples:\n%s\n", c.Example)
		}
	}
	prefixes := map[string]string{}
	if c != nil {
		for letter, name := range c.Letters {
			prefixes[name] = "-" + letter + ", "
		}
	}
	fmt.Fprintln(table, "\nFlags:")
	p.flagsOf(c).VisitAll(func(f *flag.Flag) {
		operand, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(table, "  %s\t%s%s\n", strings.TrimSpace(prefixes[f.Name]+"--"+f.Name+" "+operand), usage, defaultOf(f))
	})
}

// defaultOf is silent on a Chooser, whose usage lists its words.
func defaultOf(f *flag.Flag) string {
	if f.DefValue == "" || f.DefValue == "0" || f.DefValue == "0s" || isSwitch(f) || choicesOf(f) != "" {
		return ""
	}
	return " (default " + f.DefValue + ")"
}
