package command

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A Given is an option as it stands on the command line.
type Given struct {
	// Name is the listed spelling, also when the line abbreviates it.
	Name   string
	Option *Option
	// Value is the argument, or the option itself when there is none.
	Value    value.Field
	HasValue bool
}

// parse reads args into options and operands, and descends into subcommands.
func (c *Call) parse(args []value.Field) {
	c.Args = args
	c.Flags |= c.Spec.Sets
	ended := c.Spec.Style&NoOptions != 0
	wraps := c.Spec.Style&OptionsFirst != 0 && len(c.Spec.Subcommands) == 0
	for len(args) > 0 {
		if wraps && !ended && !strings.HasPrefix(args[0].Prefix(), "-") {
			c.Operands, c.exposed = slices.Clip(args), 1 // not copied, since wrappers nest
			return
		}
		arg := args[0]
		args = args[1:]
		prefix := arg.Prefix()
		switch {
		case !ended && prefix == "--" && arg.Is("--"):
			ended, c.Dashes = true, len(c.Operands)
		case !ended && len(prefix) > 1 && prefix[0] == '-':
			args = c.parseOption(arg, prefix, args)
		case len(c.Operands) == 0 && c.descend(arg):
			c.parse(args)
			return
		default:
			if !ended {
				c.exposed = len(c.Operands) + 1
			}
			c.Operands = append(c.Operands, arg)
			ended = ended || c.Spec.Style&OptionsFirst != 0
		}
	}
}

func (c *Call) descend(arg value.Field) bool {
	name, _ := arg.Known()
	for i := range c.Spec.Subcommands {
		if sub := &c.Spec.Subcommands[i]; wordlist.Has(sub.Names, name) {
			if c.Spec.Style&OwnOptions == 0 {
				c.parents = append(c.parents, c.Spec)
			}
			c.Spec, c.Name, c.Dashes = sub, c.Name+" "+name, -1
			return true
		}
	}
	return false
}

func (c *Call) parseOption(arg value.Field, prefix string, rest []value.Field) []value.Field {
	name, _, joined := strings.Cut(prefix, "=")
	long := prefix[1] == '-' || c.singleDash()
	if long || len(name) > 2 {
		if option, listed := c.findLong(name, long); option != nil {
			given := Given{Name: listed, Option: option, Value: arg}
			if joined {
				given.Value, given.HasValue = arg.With(arg.Drop(len(name)+1)), true
			}
			return c.take(given, rest)
		}
	}
	if long {
		c.noteUnlisted(name, arg)
		return rest
	}
	if strings.Trim(prefix[1:], "0123456789") == "" {
		if option := c.find("-NUM"); option != nil {
			return c.take(Given{Name: "-NUM", Option: option, Value: arg.With(arg.Drop(1)), HasValue: true}, rest)
		}
	}
	return c.parseBundle(arg, prefix, rest)
}

// maxBundle is more letters than any program has options.
const maxBundle = 64

func (c *Call) parseBundle(arg value.Field, prefix string, rest []value.Field) []value.Field {
	for i := 1; i < len(prefix); i++ {
		name := "-" + prefix[i:i+1]
		option := c.find(name)
		switch {
		case option == nil:
			c.noteUnlisted(name, arg)
		case option.Value == 0:
			if i < maxBundle || !c.Has(name) {
				c.take(Given{Name: name, Option: option, Value: arg}, nil)
			}
		default:
			given := Given{Name: name, Option: option, Value: arg}
			if joined := arg.Drop(i + 1); !joined.Empty() {
				given.Value, given.HasValue = arg.With(joined), true
			}
			return c.take(given, rest)
		}
	}
	return rest
}

func (c *Call) take(given Given, rest []value.Field) []value.Field {
	option := given.Option
	if option.Value != 0 && !option.Attached && !given.HasValue && len(rest) > 0 {
		given.Value, given.HasValue = rest[0], true
		rest = rest[1:]
	}
	c.Flags |= option.Sets
	c.Options = append(c.Options, given)
	return rest[min(option.Extra, len(rest)):]
}

func (c *Call) noteUnlisted(name string, arg value.Field) {
	switch {
	case name == "--help" || name == "--version":
		c.onlyInforms = true
	case c.Spec.Style&AnyOptions == 0 && c.unlisted == nil:
		c.unlisted = &arg
	}
}

func (c *Call) singleDash() bool {
	style := c.Spec.Style
	for _, parent := range c.parents {
		style |= parent.Style
	}
	return style&SingleDash != 0
}

// tables yields the option tables in force, the innermost first.
func (c *Call) tables(yield func([]Option) bool) {
	if !yield(c.Spec.Options) {
		return
	}
	for _, parent := range slices.Backward(c.parents) {
		if !yield(parent.Options) {
			return
		}
	}
}

func (c *Call) find(name string) *Option {
	for table := range c.tables {
		for i := range table {
			if wordlist.Has(table[i].Names, name) {
				return &table[i]
			}
		}
	}
	return nil
}

// findLong also accepts an abbreviation, as long as all that it could mean is treated alike.
func (c *Call) findLong(name string, abbreviates bool) (found *Option, listed string) {
	if option := c.find(name); option != nil || !abbreviates {
		return option, name
	}
	if c.singleDash() {
		if single := strings.TrimPrefix(name, "-"); strings.HasPrefix(single, "-") {
			return c.find(single), single
		}
		return nil, name
	}
	if name == "--help" || name == "--version" || len(name) < len("--x") {
		return nil, name
	}
	for table := range c.tables {
		for i := range table {
			for candidate := range strings.SplitSeq(table[i].Names, " ") {
				if !c.abbreviates(name, candidate, &table[i]) {
					continue
				}
				if found != nil && found != &table[i] {
					return nil, name
				}
				found, listed = &table[i], candidate
			}
		}
	}
	return found, listed
}

// abbreviates takes care not to read an unlisted --cache as --cache-location, which would swallow the next word.
func (c *Call) abbreviates(name, candidate string, option *Option) bool {
	rest, ok := strings.CutPrefix(candidate, name)
	return ok && (c.Spec.Style&AnyOptions == 0 || option.Value == 0 || !strings.HasPrefix(rest, "-"))
}
