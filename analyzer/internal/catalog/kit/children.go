package kit

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// RunAside runs code that a program may start as a helper, such as a pager or a proxy.
func RunAside(c *cmd.Call, code value.Field) {
	c.RunCode(code, cmd.Scope{Maybe: true, Stdin: value.Of("")})
}

// RunTransport runs the command that a program reaches a host through, such as "ssh -p 22".
func RunTransport(c *cmd.Call, line value.Field) {
	if _, known := line.Known(); known {
		RunAside(c, line)
	} else if line.Prefix() != "" {
		c.Run(SplitAtBlanks(line), cmd.Scope{Maybe: true, Stdin: value.Of("")})
	}
}

// ApplyTransportOptions is ApplyOptions for a program whose Code options name its transport.
func ApplyTransportOptions(c *cmd.Call) {
	isCode := func(given cmd.Given) bool { return given.HasValue && given.Option.Value == cmd.Code }
	for _, given := range c.Options {
		if isCode(given) {
			RunTransport(c, given.Value)
		}
	}
	c.Options = slices.DeleteFunc(c.Options, isCode)
	c.ApplyOptions()
}

// RunArgvOrShell runs a command, or a shell when there is none.
func RunArgvOrShell(c *cmd.Call, argv []value.Field, scope cmd.Scope) {
	if len(argv) == 0 {
		c.RunShell(scope)
	} else {
		c.Run(argv, scope)
	}
}

// RunScript runs a file of shell code in a new shell.
func RunScript(c *cmd.Call, script value.Field, scope cmd.Scope) {
	for _, content := range c.Content(script, false) {
		if cmd.IsUnseenFile(content) {
			c.RunsScript(script)
			c.FollowScript(script, scope)
			c.Emit(effect.Opaque, script, effect.ProjectCode, effect.Payload{})
			c.PrintUnseen()
			continue
		}
		c.RunCode(script.With(content), scope)
	}
}

// ShellWhenBare is said of a program that opens a shell when it is given nothing.
var ShellWhenBare = cmd.About{Refine: markIfBare}

func markIfBare(call *effect.Call) {
	if len(call.Args) == 1 {
		call.Traits |= effect.AwaitsTyping
	}
}
