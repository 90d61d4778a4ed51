package analyzer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
)

// A Program says what a command does, in the terms of the built-in knowledge. docs/policy.md lists the words.
type Program struct {
	// Names are its spellings, separated by spaces.
	Names   string
	Style   []string
	Options []ProgramOption
	// First and Last are the roles of those operands, and Operands that of the others.
	Operands, First, Last string
	// Default is the operand that it assumes when it is given none.
	Default string
	// Sets are flags that hold without any option.
	Sets        []string
	Does        []ProgramAct
	Output      string
	Subcommands []Program
}

// A ProgramOption is a group of spellings that mean the same.
type ProgramOption struct {
	Names string
	// Value is the role of its argument; empty if it takes none.
	Value string
	// Attached is set when the argument is optional, and so has to be joined to the option.
	Attached bool
	Sets     []string
}

// A ProgramAct is an effect on something that is not a file.
type ProgramAct struct {
	Kind, What string
	Traits     []string
	// If and Unless list options, of which one or none must be given.
	If, Unless string
}

// Knowing returns a Checker that also knows the programs. They take the place of any others of the same names.
func (c *Checker) Knowing(programs ...Program) (*Checker, error) {
	knowing := *c
	knowing.programs = map[string]*command.Spec{}
	maps.Copy(knowing.programs, c.programs)
	for i := range programs {
		spec, err := programs[i].spec()
		if err != nil {
			return nil, err
		}
		for name := range strings.FieldsSeq(spec.Names) {
			named := spec
			// A Program tells of effects alone. What else is known under its name still holds.
			if known := cmp.Or(catalog.Lookup(name), catalog.Outline(name)); known != nil {
				named.Is, named.About = known.Is, known.About
			}
			knowing.programs[name] = &named
		}
	}
	return &knowing, nil
}

// A WordError is a word of a Program that means nothing.
type WordError struct {
	Word string
	// Known are the words that can stand in its place.
	Known []string
}

func (e *WordError) Error() string {
	return fmt.Sprintf("%q is not one of %s", e.Word, strings.Join(e.Known, ", "))
}

// A wordReader keeps the first error of the words that it reads.
type wordReader struct{ err error }

// index returns a word's place in a list, from 1; 0 for no word.
func (r *wordReader) index(word string, known []string) int {
	for i, candidate := range known {
		if strings.EqualFold(word, candidate) {
			return i + 1
		}
	}
	if word != "" && r.err == nil {
		r.err = &WordError{word, known}
	}
	return 0
}

// bits returns a set with a bit for the place of each word.
func (r *wordReader) bits(words, known []string) (bits uint32) {
	for _, word := range words {
		if place := r.index(word, known); place > 0 {
			bits |= 1 << (place - 1)
		}
	}
	return bits
}

func (r *wordReader) role(word string) command.Role {
	return command.Role(r.index(word, command.RoleNames))
}

func (r *wordReader) flags(words []string) command.Flag {
	return command.Flag(r.bits(words, command.FlagNames))
}

func kindNames() []string {
	var names []string
	for kind := effect.Create; kind <= effect.Escape; kind++ {
		names = append(names, kind.String())
	}
	return names
}

func (p *Program) spec() (command.Spec, error) {
	if strings.TrimSpace(p.Names) == "" {
		return command.Spec{}, errors.New("a command needs names")
	}
	var r wordReader
	spec := command.Spec{
		Names:    strings.Join(strings.Fields(p.Names), " "),
		Style:    command.Style(r.bits(p.Style, command.StyleNames)),
		Default:  p.Default,
		Operands: r.role(p.Operands),
		First:    r.role(p.First),
		Last:     r.role(p.Last),
		Sets:     r.flags(p.Sets),
		Output:   command.Output(r.index(p.Output, command.OutputNames)),
	}
	for _, given := range p.Options {
		if !strings.HasPrefix(given.Names, "-") {
			return spec, fmt.Errorf("%s: the option %q does not start with a dash", p.Names, given.Names)
		}
		option := command.Option{Names: given.Names, Value: r.role(given.Value), Attached: given.Attached, Sets: r.flags(given.Sets)}
		spec.Options = append(spec.Options, option)
	}
	const allTraits = ^effect.Traits(0)
	for _, act := range p.Does {
		if act.Kind == "" {
			return spec, fmt.Errorf("%s: what it does needs a kind", p.Names)
		}
		spec.Does = append(spec.Does, command.Act{
			Kind:   effect.Kind(r.index(act.Kind, kindNames())),
			What:   cmp.Or(act.What, "what "+spec.Names+" acts on"),
			Traits: effect.Traits(r.bits(act.Traits, allTraits.Names())),
			If:     act.If,
			Unless: act.Unless,
		})
	}
	for i := range p.Subcommands {
		sub, err := p.Subcommands[i].spec()
		if err != nil {
			return spec, err
		}
		spec.Subcommands = append(spec.Subcommands, sub)
	}
	return spec, r.err
}
