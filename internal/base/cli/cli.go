// Package cli runs subcommands on the standard flag package. The usual libraries for
// that import net, which makes a default build link the C library and doubles its start-up.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// StarterVariable holds the process id of the program that has handed a subcommand over to another.
const StarterVariable = "BASHRISK_STARTER"

// A Command is one subcommand.
type Command struct {
	Name string
	// Operands is how the help spells them.
	Operands             string
	Short, Long, Example string
	// Words returns the operands that a shell can complete; nil for files.
	Words func() []string
	// Flags declares its flags; nil if it reads its arguments itself.
	Flags func(*flag.FlagSet)
	// Letters gives some flags that take a value a short name, as "j" for "jobs".
	Letters map[string]string
	Run     func(args []string) error
	// Misused replaces the error for flags that cannot be read. operands are those before the fault.
	Misused func(err error, operands []string) error
}

// A Program is a set of subcommands.
type Program struct {
	Name, Short string
	Commands    []Command
	// Flags declares those that every subcommand takes, also before its name.
	Flags func(*flag.FlagSet)
	Out   io.Writer
}

// flagsOf returns the flags of a subcommand, or of the program for nil.
func (p *Program) flagsOf(c *Command) *flag.FlagSet {
	set := flag.NewFlagSet(p.Name, flag.ContinueOnError)
	p.Flags(set)
	if c != nil && c.Flags != nil {
		c.Flags(set)
	}
	return set
}

// Run runs the subcommand that the arguments name.
func (p *Program) Run(args []string) error {
	at := p.indexOfName(args)
	if at == len(args) {
		if _, err := parse(p.flagsOf(nil), nil, args); err != nil && !errors.Is(err, flag.ErrHelp) {
			return fmt.Errorf("%w; see '%s --help'", err, p.Name)
		}
		p.help(nil)
		return nil
	}
	name, rest := args[at], slices.Concat(args[:at], args[at+1:])
	if asksForHelp(name) {
		topics := args[at+1:]
		if len(topics) == 0 || asksForHelp(topics[0]) {
			p.help(nil)
			return nil
		}
		return p.Run([]string{topics[0], "--help"})
	}
	command := p.find(name)
	if command == nil {
		return fmt.Errorf("unknown command %q; the nearest is %q", name, wordlist.Nearest(name, p.names()))
	}
	return p.run(command, rest)
}

func asksForHelp(arg string) bool { return arg == "help" || isHelp(arg) }

// indexOfName passes over the flags before the subcommand, and their values.
func (p *Program) indexOfName(args []string) int {
	at := 0
	for ; at < len(args) && strings.HasPrefix(args[at], "-") && !isHelp(args[at]); at++ {
		if strings.Contains(args[at], "=") || at+1 == len(args) {
			continue
		}
		own := p.flagsOf(nil).Lookup(strings.TrimPrefix(args[at], "--"))
		if next := args[at+1]; own != nil && !isSwitch(own) || p.find(next) == nil && !strings.HasPrefix(next, "-") {
			at++
		}
	}
	return at
}

// names returns those of the subcommands.
func (p *Program) names() []string {
	names := make([]string, len(p.Commands))
	for i := range p.Commands {
		names[i] = p.Commands[i].Name
	}
	return names
}

func (p *Program) find(name string) *Command {
	if at := slices.Index(p.names(), name); at >= 0 {
		return &p.Commands[at]
	}
	return nil
}

func (p *Program) run(c *Command, args []string) error {
	if c.Flags == nil {
		return c.Run(args)
	}
	operands, err := parse(p.flagsOf(c), c.Letters, args)
	switch {
	case err == nil:
		return c.Run(operands)
	case errors.Is(err, flag.ErrHelp):
		p.help(c)
		return nil
	}
	err = fmt.Errorf("%w; see '%s %s --help'", err, p.Name, c.Name)
	if c.Misused != nil {
		return c.Misused(err, operands)
	}
	return err
}
