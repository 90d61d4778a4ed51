// Package command turns a command line into effects, given a Spec that
// describes the program. It holds the one option parser, and knows no program.
package command

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/registry"
)

// A Spec is what is known of one program or subcommand. Specs hold only
// constants, slices and named functions, so the linker lays the tables out.
type Spec struct {
	// Names are the spellings, separated by spaces.
	Names string
	Style Style
	// Is and About hold for its subcommands too.
	Is      effect.ProgramTraits
	About   *About
	Options []Option
	// Operands is the role of each operand that First and Last leave over.
	Operands, First, Last Role
	// Default is the operand that the program assumes when it is given none.
	Default string
	// Sets are flags that hold without any option.
	Sets Flag
	// FileTraits qualify each of its effects on files.
	FileTraits effect.Traits
	// Does are the effects that no operand names a file for.
	Does   []Act
	Output Output
	// Subcommands are picked by the first operand. When none is given, the rest of this Spec applies.
	Subcommands []Spec
	// Verbs are further subcommands, for which the rest of this Spec holds. So it does for those that plainly only read.
	// Any other is opaque, unless the Operands have a role other than Text.
	Verbs string
	// Handler replaces Call.Standard, for a program with a language of its own.
	Handler  func(*Call)
	Examples []Example
}

// An Option is a group of spellings that the analysis treats alike.
type Option struct {
	// Names are separated by spaces. "-NUM" stands for a dash and digits.
	// A letter directly before a long name is that option's short spelling.
	Names string
	// Value is the role of the option's argument; zero if it takes none.
	Value Role
	// Attached is set when the argument is optional, and so must be joined to the option.
	Attached bool
	// Extra is how many more arguments follow the first.
	Extra int
	Sets  Flag
}

// An Act is an effect on something that is not a file.
type Act struct {
	Kind effect.Kind
	// What names the target, such as "the service". Subject operands are added to it.
	What string
	// On is the kind of remote resource that it acts on, such as "volume". The Subject operands name it.
	On     string
	Traits effect.Traits
	// From is the registry that an Install takes its packages from; empty for the versions of a tool.
	From registry.Registry
	// If and Unless list option spellings, of which one or none must be given.
	If, Unless string
}

// An Example is a command line and its effects, which the tests compare.
type Example struct{ Run, Want string }

// Style is how a program reads its command line and reports its result.
type Style uint16

// The styles.
const (
	OptionsFirst Style = 1 << iota // the first operand ends the options
	SingleDash                     // long options have one dash, and none are bundled
	AnyOptions                     // no option changes the effects, so unlisted ones are understood too
	NoOptions                      // every argument is an operand; a Handler reads them
	OwnOptions                     // its options do not carry over to its subcommands
	Infallible                     // it fails only on a broken machine
	Tests                          // its exit status answers a question
	Unmounts                       // it undoes the mounts before it
	NeedsOperand                   // with no argument it only says how it is used
	Partial                        // the entry and its subcommands list only the risky uses; any other is opaque, and judged by its words
	OnBSD                          // the version of BSD and macOS takes a --help after an operand for another operand, and goes to work
	LastIsTarget                   // with OnBSD: it fails there all the same if that is the last word
)

// Role is what a program does with an argument.
type Role uint8

// The roles.
const (
	Text       Role = iota + 1 // plain data
	Subject                    // names what the Spec's Does act on
	Message                    // prose for people, such as a commit message
	Reads                      // a file whose content goes into the output; "-" is stdin
	Loads                      // a file that is read and not passed on, such as a key or config
	Verifies                   // a path that is checked, which proves an earlier copy or mount
	Creates                    // a file that is made if it is missing
	Writes                     // a file that receives the output; "-" is stdout
	Reports                    // a file that is overwritten with something other than the output
	Appends                    // a file that is added to
	Edits                      // a file that is changed in place
	WritesInto                 // a folder that receives files whose names are not known
	Deletes                    // a file that is removed
	Chmods                     // a file whose mode or attributes change
	Chowns                     // a file whose owner changes
	Directory                  // the folder that the program runs in
	Code                       // shell code that is run
	Command                    // this operand and the rest are a command that is run
	User                       // the account that the Command or Code runs as
	Host                       // a host or URL that is contacted
)

// Flag is a switch that changes what the roles mean.
type Flag uint16

// The flags.
const (
	Recursive     Flag = 1 << iota // file roles take in everything below a folder
	DryRun                         // nothing is changed
	InPlace                        // Reads operands are edited, and nothing is printed
	Appending                      // Writes appends
	KeepsExisting                  // Writes leaves a file that is already there
	Consumes                       // Reads operands are gone afterwards
	Summary                        // the output holds only counts or names
	NoFirst                        // an option gave what the First operand would
	NoLast                         // an option gave what the Last operand would
	OneVolume                      // recursion stops at mount points
	Succeeds                       // this call is Infallible
	KeepsPath                      // a source lands under its whole path, and not only its last name
	Informs                        // the program prints something about itself and ends, as with --help
	NeedsFiles                     // it changes nothing but the files that its operands name, and so nothing without them
)

// Output is what a program prints, given the files that it Reads or else stdin.
type Output uint8

// The kinds of output.
const (
	Unseen     Output = iota // text of its own, and some whenever it succeeds
	Nothing                  // nothing
	Copies                   // its input, unchanged
	Reorders                 // all the lines of its input
	Selects                  // some of the lines of its input
	Transforms               // text made from its input, which may be none
	Digests                  // a count or checksum of its input
	Number                   // digits
	Name                     // one word with no slash
	LocalNames               // lines about files under the working directory
	Processes                // a list of running processes
	ShellSetup               // shell code that only sets variables or completions
	Endless                  // text without end
	Secrets                  // a token or password
)
