package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// An About is what those who judge or confine a call need to know of its program, beyond its effects.
type About struct {
	// Marks give a call traits by its arguments. Refine does so where a table cannot, and names its Tasks.
	Marks  []Mark
	Refine func(*effect.Call)
	// Needs notes the packages that a call may fetch, beyond those that its handler installs by name.
	Needs func(*Call)
	// Provider is whose resources it acts on; empty if that is its Selector's, or if it acts on none.
	Provider string
	Selector *effect.Selector
	// Passwords are the options whose value is one.
	Passwords string
	Caches    []Cache
	// Manager is the package manager whose settings it follows.
	Manager string
	// Spares are the verbs and options that sound as if they destroyed something, and with this program do not.
	// It is AllWords where they are only data.
	Spares string
}

// AllWords is what a program Spares if no word of its command line can mean destruction.
const AllWords = "*"

// A Cache is where a program keeps what it can fetch or build again.
type Cache struct {
	// Variable moves the folder from its place InHome. Either can be empty.
	Variable, InHome string
	// Parts are the paths within the folder that the cache takes, separated by spaces; empty for all of it.
	Parts string
	Need  Need
}

// Need says when a cache has to be there.
type Need uint8

// The needs.
const (
	WhenCalled Need = iota // when the command is seen to run the program
	Always                 // also when a build runs the program unseen, since it fails without
	Never                  // the program does without it, or it is a file
)

// A Mark gives traits to a call that has any of the Options or of the Words.
type Mark struct {
	Options, Words string
	Is             effect.ProgramTraits
}

// usualMarks hold for any program, since scripts pass such options on.
var usualMarks = []Mark{{Options: "--eval --require --node-options --script-shell", Is: effect.LoadsCode}}

// specs yields the program's Spec and those of the subcommands that are given, the outermost first.
func (c *Call) specs(yield func(*Spec) bool) {
	for _, spec := range c.above {
		if !yield(spec) {
			return
		}
	}
	yield(c.Spec)
}

// Traits returns those that hold whatever the options are.
func (c *Call) Traits() effect.ProgramTraits {
	var traits effect.ProgramTraits
	for spec := range c.specs {
		traits |= spec.Is
	}
	return traits
}

// characterize adds what the catalog says to a call whose arguments have been read.
func (c *Call) characterize(record *effect.Call) {
	record.Traits |= c.Traits() | marked(record, usualMarks)
	for spec := range c.specs {
		about := spec.About
		if about == nil {
			continue
		}
		record.Traits |= marked(record, about.Marks)
		record.Manager = cmp.Or(about.Manager, record.Manager)
		if about.Selector != nil {
			record.Selector = *about.Selector
		}
		for _, password := range record.Values(about.Passwords) {
			if !password.Dashed && !password.Unknown {
				record.Passwords = append(record.Passwords, password)
			}
		}
		if about.Refine != nil {
			about.Refine(record)
		}
	}
}

func marked(call *effect.Call, marks []Mark) effect.ProgramTraits {
	var traits effect.ProgramTraits
	for _, mark := range marks {
		isListed := func(word effect.Word) bool { return wordlist.Has(mark.Words, word.Text) }
		if call.Has(mark.Options) || (mark.Words != "" && slices.ContainsFunc(call.Args[1:], isListed)) {
			traits |= mark.Is
		}
	}
	return traits
}

// provider returns whose resources the program acts on; "" if it acts on none.
func (c *Call) provider() string {
	provider := ""
	for spec := range c.specs {
		switch about := spec.About; {
		case about == nil:
		case about.Provider != "":
			provider = about.Provider
		case about.Selector != nil:
			provider = about.Selector.Provider
		}
	}
	return provider
}

// program returns the name without the subcommands.
func (c *Call) program() string {
	program, _, _ := strings.Cut(c.Name, " ")
	return program
}
