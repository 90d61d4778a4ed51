package command

import "github.com/bashrisk/bashrisk/internal/base/wordlist"

// onlyInforms reports whether the program prints its help, its version or an error of use, and does nothing else.
func (c *Call) onlyInforms() bool {
	if c.Spec.Style&NeedsOperand != 0 && len(c.Operands)+len(c.Options)+len(c.others) == 0 {
		return true
	}
	if c.Is(Informs) && c.unlisted == nil {
		return true
	}
	for _, given := range c.others {
		isLast := given.end == len(c.line)
		switch {
		case given.joined && !isSurelyOn(given.Value.Word), c.mayBeOperand(given):
			continue
		case given.Name == "--help":
		case given.Name == "--version" && (len(c.above) == 0 || isLast && !given.joined): // after a subcommand it may pick one
		case c.isShortHelp(given):
		default:
			continue
		}
		return c.unlisted == nil || (c.unlisted.Is(given.Name) && len(c.others) == 1)
	}
	return false
}

// mayBeOperand reports whether some version of the program takes an option for the name of a file, and carries on.
func (c *Call) mayBeOperand(given Given) bool {
	return given.followsOperand && c.Spec.Style&OnBSD != 0 && (c.Spec.Style&LastIsTarget == 0 || given.end < len(c.line))
}

// isShortHelp is wary, since -h also names a host or asks for readable sizes: it has to end a line that has no operand.
func (c *Call) isShortHelp(given Given) bool {
	return wordlist.Has("-h -help -?", given.Name) && given.Value.Is(given.Name) && given.end == len(c.line) &&
		len(c.Operands) == 0 && (len(c.above) > 0 || (len(c.line) == 1 && c.takesAnyOption() && c.acts()))
}

// acts reports whether the entry has an act that no option has to ask for.
func (c *Call) acts() bool {
	for _, act := range c.Spec.Does {
		if act.If == "" && act.Kind.Changes() {
			return true
		}
	}
	return false
}
