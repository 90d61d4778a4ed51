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
