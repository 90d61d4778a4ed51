package shell

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

// Builtins are the commands that the interpreter runs itself, so their entries tell of no effects.
var Builtins = []spec{
	{Names: "alias enable hash trap exec", Style: cmd.AnyOptions, Is: effect.DoesMore},
	{Names: "echo printf test", Style: cmd.NoOptions, Is: effect.HidesNoRead},
	{Names: "eval", Style: cmd.NoOptions, Is: effect.Evaluates},
	{Names: "source .", Style: cmd.NoOptions},
	{Names: "export declare typeset", Style: cmd.AnyOptions, About: &kit.AboutVariableLister},
	{Names: "set", Style: cmd.NoOptions, About: &cmd.About{Refine: listsUnlessTold}},
}

func listsUnlessTold(c *effect.Call) {
	if len(c.Operands) == 0 {
		c.Traits |= effect.DoesMore
	}
}
