package shell

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

// Builtins are the commands that the interpreter runs itself, so their entries tell of no effects.
var Builtins = []spec{
	{Names: "alias enable hash trap exec", Style: cmd.AnyOptions, Is: effect.DoesMore},
	{Names: "echo printf test", Style: cmd.NoOptions, Is: effect.HidesNoRead},
	{Names: "eval", Style: cmd.NoOptions, Is: effect.Evaluates},
	{Names: "source .", Style: cmd.NoOptions},
	{Names: "export declare typeset", Style: cmd.AnyOptions, About: &ListsVariables},
	{Names: "set", Style: cmd.NoOptions, About: &cmd.About{Refine: listsUnlessTold}},
}

// ListsVariables is about a command that prints the whole environment unless it is given a name or a program.
var ListsVariables = cmd.About{Refine: listsUnlessNamed}

func listsUnlessNamed(c *effect.Call) {
	if !slices.ContainsFunc(c.Operands, func(word effect.Word) bool { return !word.Dashed && !strings.Contains(word.Text, "=") }) {
		c.Traits |= effect.DoesMore
	}
}

func listsUnlessTold(c *effect.Call) {
	if len(c.Operands) == 0 {
		c.Traits |= effect.DoesMore
	}
}
