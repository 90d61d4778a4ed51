package kit

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

// AboutPager holds for a program to which an operand such as +!date is a command.
var AboutPager = cmd.About{Refine: notePagerCommand}

func notePagerCommand(c *effect.Call) {
	if slices.ContainsFunc(c.Args[1:], func(word effect.Word) bool { return strings.HasPrefix(word.Text, "+") }) {
		c.Traits |= effect.DoesMore
	}
}

// AboutVariableLister holds for a command that prints the whole environment unless it is given a name or a program.
var AboutVariableLister = cmd.About{Refine: listsUnlessNamed}

func listsUnlessNamed(c *effect.Call) {
	if !slices.ContainsFunc(c.Operands, func(word effect.Word) bool { return !word.Dashed && !strings.Contains(word.Text, "=") }) {
		c.Traits |= effect.DoesMore
	}
}
