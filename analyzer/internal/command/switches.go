package command

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A switch such as --dry-run makes a call harmless, so it counts only where it is sure to be on.
// Many programs let it take a value, as in --dry-run=false, or let a later --no-dry-run undo it.

// IsOff reports whether the value of a switch turns it off.
func IsOff(setting string) bool {
	return wordlist.Has("false f no none off 0", strings.ToLower(setting))
}

// isSurelyOn takes the value that is joined to a switch.
func isSurelyOn(setting value.Word) bool {
	text, known := setting.Known()
	return known && !IsOff(text)
}

// SwitchedOn reports whether the last argument that names one of some switches turns it on.
// The names are in lower case and have no dashes in front.
func SwitchedOn(args []value.Field, names string) (isOn bool) {
	for i, arg := range args {
		if arg.Is("--") {
			break
		}
		if !strings.HasPrefix(arg.Prefix(), "-") {
			continue
		}
		option, setting, isJoined := arg.Cut("=")
		name, isNegated := strings.CutPrefix(strings.ToLower(strings.TrimLeft(option.String(), "-")), "no-")
		switch {
		case isNegated && wordlist.Has(names, name):
			isOn = false
		case isNegated && !wordlist.Has(names, "no-"+name), !isNegated && !wordlist.Has(names, name):
		case isJoined:
			isOn = isSurelyOn(setting)
		default:
			isOn = i+1 == len(args) || !IsOff(args[i+1].String())
		}
	}
	return isOn
}

// SwitchesOn is SwitchedOn for all that follows the program's name.
func (c *Call) SwitchesOn(names string) bool { return SwitchedOn(c.line, names) }

// harmless are the flags under which a call changes nothing.
const harmless = DryRun | Informs

// setFlags applies a listed option. rest are the arguments after it.
func (c *Call) setFlags(given Given, rest []value.Field) {
	option := given.Option
	c.Flags |= option.Sets
	if option.Sets&harmless == 0 || option.Value != 0 {
		return
	}
	isLong := len(given.Name) > len("-x")
	if given.joined && !isSurelyOn(given.Value.Word) || isLong && !given.joined && len(rest) > 0 && rest[0].Is("false") {
		c.Flags &^= option.Sets & harmless
	}
}

// undoNegated applies an unlisted option such as --no-dry-run, whose opposite is listed.
func (c *Call) undoNegated(name string) {
	if positive, isNegated := strings.CutPrefix(name, "--no-"); isNegated {
		if option := c.find("--" + positive); option != nil {
			c.Flags &^= option.Sets & harmless
		}
	}
}
