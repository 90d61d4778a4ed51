package effect

import (
	"path"
	"slices"
	"strings"
)

// A Call is one run of a program or builtin, as the shell would start it and as the program would read its arguments.
// A program that the catalog lacks is read by the usual conventions, as one whose options are all unlisted.
type Call struct {
	// Words are the name and the arguments, spelled for people. What only run time can tell is spelled as in the source.
	Words []string
	// Program is the name under which the catalog knows it; empty if it does not.
	Program string
	// Subcommand is what follows that name in the catalog, such as "stash drop".
	Subcommand string
	// Args are the Words, each with what is known of it. The first is the name.
	Args []Word
	// Options and Operands are in the order of their words.
	Options  []Option
	Operands []Word
	// Traits are what the catalog says of this use of the program.
	Traits ProgramTraits
	// Tasks are the targets, scripts of a package or modules that it is asked to run, and Script is the file of code; nil if none.
	Tasks  []Word
	Script *Word
	// Meanings are other ways to spell its Operands that come to the same here, such as "origin main" for a bare git push.
	Meanings [][]string
	// Passwords are the values of the options that take one.
	Passwords []Word
	// Needs are the packages that it may fetch, and the files that list more.
	Needs []Need
	// Selector says how it is pointed at a cluster, an account or a server.
	Selector Selector
	// Manager is the package manager whose settings it follows, such as "npm" for npx; empty if the catalog names none.
	Manager string
	// Dir is the working directory; empty if it is not known.
	Dir string
	// Env holds the variables that the source has exported to it.
	Env map[string]string
	// Span is the command that it stands in, which is the Command of its effects.
	Span Span
	// Wrappers counts the programs, such as sudo or xargs, that it runs under.
	Wrappers int
	// Wrapper is the innermost of them whose command holds this one; nil if there is none.
	Wrapper *Call
	// Host is the machine where it runs, if not this one.
	Host string
}

// A Word is one word of a call, or the value that is joined to an option.
type Word struct {
	// Text spells what only run time can tell as in the source.
	Text string
	// At is its place in the call's Args, and Span its place in the source.
	At   int
	Span Span
	// Unknown is set when only run time can tell a part of it. Origin is where that part comes from.
	Unknown bool
	Origin  Origin
	// Dashed is set when it starts as an option does.
	Dashed bool
	// MayBeValue is set when an option takes it, or when it follows a dashed word that has no "=".
	MayBeValue bool
}

// An Option is one option of a call. A bundle such as -rf makes several.
type Option struct {
	// Name is the spelling that was given, with an abbreviation written out. Alias is the other one, if the catalog has it.
	Name, Alias string
	// At is the place of its word in the call's Args.
	At int
	// Value is nil if it has none. An unlisted option gets the next word, unless that is dashed; it stays an operand too.
	Value *Word
	// Passed is set when the program takes the word for an operand or a value, which it may pass on as an option.
	Passed bool
}

// A Selector lists the ways to tell a program where to act. Each list is separated by spaces.
// Programs with equal selectors share what is selected by default.
type Selector struct {
	// Provider is as in a Resource; empty if the programs have several.
	Provider string
	// Decisive are the options that take the place of the Variables and of the default. Options only add to them.
	Decisive, Options, Variables string
}

// Name returns the name by which it is called, without its folder.
func (c *Call) Name() string { return path.Base(c.Words[0]) }

// Has reports whether any of the space-separated options is given, in any spelling.
func (c *Call) Has(options string) bool {
	return slices.ContainsFunc(c.Options, func(option Option) bool { return option.Is(options) })
}

// Values returns the values of the space-separated options, in any spelling.
func (c *Call) Values(options string) []Word {
	var values []Word
	for _, option := range c.Options {
		if option.Value != nil && option.Is(options) {
			values = append(values, *option.Value)
		}
	}
	return values
}

// Is reports whether the option is one of the space-separated ones, in any spelling.
func (o Option) Is(options string) bool {
	for name := range strings.FieldsSeq(options) {
		if name == o.Name || name == o.Alias {
			return true
		}
	}
	return false
}
