package command

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// TheEnvironment is the name under which Getenv returns all variables at once.
const TheEnvironment = "the environment"

func (o Output) usesInput() bool { return o >= Copies && o <= Digests }

// Input returns what the program reads from stdin.
func (c *Call) Input() value.Value {
	if piped := c.Stdin(); piped != nil {
		return piped
	}
	input := c.Unknown(0, effect.Payload{Origin: effect.FromInput})
	return value.Value{input.MayBeEmpty(effect.NoOutput, "the input").Word()}
}

// Unknown returns fresh unknown output of this call.
func (c *Call) Unknown(shape value.Shape, payload effect.Payload) *value.Unknown {
	return &value.Unknown{Name: "$(" + c.Name + ")", Span: c.Span, Shape: shape, Payload: payload}
}

// Produce returns output that owes nothing to the input.
func (c *Call) Produce(shape value.Shape) value.Value {
	return value.Value{c.Unknown(shape, effect.Payload{Origin: effect.FromProgram}).Word()}
}

// PrintUnseen prints text of the program's own.
func (c *Call) PrintUnseen() { c.Print(c.Produce(0)) }

// Holding returns unknown output that is made of a payload.
func (c *Call) Holding(payload effect.Payload) value.Value {
	return value.Value{c.Unknown(0, payload).Word()}
}

// Derive returns output that is made from the input, keeps its origins and may be empty.
func (c *Call) Derive(input value.Value, shape value.Shape) value.Value {
	payload := input.Payload()
	derived := c.Unknown(shape, payload.Merge(effect.Payload{Origin: effect.FromProgram}))
	origin := payload.Origin
	if len(input) == 1 && isRelativeName(input[0].TrimRight("\n")) {
		derived.Shape |= value.Relative
	}
	if origin.Has(effect.FromNetwork) {
		derived.MaySplit()
	}
	switch {
	case c.Spec.Style&Tests != 0:
	case len(input) == 1 && !input[0].Empty() && !origin.Has(LocalData|effect.FromNetwork|effect.FromInput) &&
		(!origin.Has(effect.FromProgram) || isName(input[0].TrimRight("\n"))):
		derived.Shape |= value.Reshaped
		// A name that the script reshapes, as in echo "$1" | tr, is empty only if it was before.
		if sole := input[0].TrimRight("\n").Sole(); sole != nil {
			derived.Empty = sole.EmptyIf()
		}
	default:
		derived.MayBeEmpty(effect.NoOutput, c.Name)
	}
	return value.Value{derived.Word()}
}

// isName reports whether what a program has printed is one path, or has been made from one name.
func isName(text value.Word) bool {
	sole := text.Sole()
	return sole != nil && (sole.Unknown.Shape.Has(value.Reshaped) || (sole.Unknown.Stands != nil && !sole.Unknown.Shape.Has(value.Several)))
}

// isRelativeName reports whether text is file names from the working directory, which a filter is taken to keep there.
func isRelativeName(text value.Word) bool {
	sole := text.Sole()
	if sole == nil {
		return false
	}
	listed := sole.Unknown.Payload.Origin == effect.FromFileName &&
		locate.IsRelative(text) && !strings.HasPrefix(text.Spelled().Prefix(), "..")
	return listed || sole.Unknown.Shape.Has(value.Relative)
}

// Line returns a word as one line of output.
func Line(word value.Word) value.Value { return value.Value{value.Concat(word, value.Text("\n"))} }

// Output returns what the Spec says that the program prints for an input.
func (c *Call) Output(input value.Value) value.Value {
	if c.Is(Summary) {
		return c.Produce(0)
	}
	switch c.Spec.Output {
	case Nothing:
		return value.Of("")
	case Copies:
		return input
	case Reorders, Selects:
		return c.lines(input)
	case Transforms:
		return c.Derive(input, 0)
	case Number:
		return c.Produce(value.Numeric)
	case Name:
		return c.Produce(value.BaseName)
	case LocalNames:
		return c.Produce(value.Relative)
	case Processes:
		return c.from(effect.FromProcessList)
	case ShellSetup:
		return c.Produce(value.Setup)
	case Endless:
		return c.from(effect.FromEndless)
	case Secrets:
		return c.from(effect.FromSecret)
	default:
		return c.Produce(0)
	}
}

func (c *Call) from(origin effect.Origin) value.Value { return c.Holding(c.OwnOutput(origin)) }

// OwnOutput returns the payload of what the program prints of itself.
func (c *Call) OwnOutput(origin effect.Origin) effect.Payload {
	return effect.Payload{Origin: origin, Source: "the output of " + c.Name, Program: c.program()}
}

// lines keeps the paths that a stream stands for through a filter of whole lines.
func (c *Call) lines(input value.Value) value.Value {
	hasText := func(p value.Part) bool { return p.Kind != value.Hole && strings.Trim(p.Text, "\n\x00") != "" }
	if len(input) != 1 || slices.ContainsFunc(input[0].Parts, hasText) {
		return c.Derive(input, 0)
	}
	input = input.Map(value.Word.Loosened)
	if c.Spec.Output == Reorders {
		return input.Reordered()
	}
	selection := input[0].Selection(c.Name, c.Span)
	for _, part := range selection.Parts {
		if part.Kind != value.Hole {
			continue
		}
		if c.Spec.Style&Tests != 0 {
			part.Unknown.Empty = nil // it prints something whenever it succeeds
		} else {
			part.Unknown.Payload.Origin &^= effect.FromEndless
		}
	}
	return value.Value{selection}
}

// IsUnseenFile reports whether content is that of a file which was there
// before, rather than text that the source built or fetched.
func IsUnseenFile(content value.Word) bool {
	sole := content.TrimRight("\n").Sole()
	if sole == nil {
		return false
	}
	origin := sole.Unknown.Payload.Origin
	return origin.Has(LocalData) && !origin.Has(effect.FromNetwork|effect.FromProgram)
}
