package command

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A Call is one parsed command line.
type Call struct {
	Shell
	Spec *Spec
	// Name includes the subcommands, as in "git stash drop".
	Name string
	Span effect.Span
	// Args is everything after the name, unparsed.
	Args     []value.Field
	Options  []Given
	Operands []value.Field
	// Dashes is how many operands stand before "--", or -1 if there is none.
	Dashes int
	Flags  Flag

	// line is all that follows the program's own name.
	line []value.Field
	// above are the Specs that lead to a subcommand's.
	above []*Spec
	// others are the options that no table lists.
	others          []Given
	unlistedLetters letters
	// resource is what the next effect on a service acts on.
	resource effect.Resource
	// marks are the traits of the next change to a service.
	marks effect.Traits
	// exposed is how many operands stand where an option could.
	exposed  int
	unlisted *value.Field
}

// Parse reads a command line against a Spec.
func Parse(shell Shell, spec *Spec, name string, args []value.Field, span effect.Span) *Call {
	c := &Call{Shell: shell, Spec: spec, Name: name, Span: span, Dashes: -1, line: args}
	c.parse(args)
	return c
}

// Apply records everything that the call does.
func (c *Call) Apply() {
	if c.onlyInforms() {
		c.PrintUnseen()
		return
	}
	if c.unlisted != nil {
		name := c.unlisted.With(value.Text(c.Name + " " + value.Abbreviate(c.unlisted.String())))
		c.Emit(effect.Opaque, name, effect.UnknownOption, effect.Payload{})
	}
	if c.isPartial() && !c.Has("-h") && Rehearses(c.line) {
		c.Flags |= DryRun
	}
	for _, given := range c.Options {
		if given.Option.Value == Directory && given.HasValue {
			c.Chdir(given.Value)
		}
	}
	c.noteOptionInjection()
	c.noteNeeds()
	if c.Spec.Handler != nil {
		c.Spec.Handler(c)
	} else {
		c.Standard()
	}
}

// Is reports whether a flag is set.
func (c *Call) Is(flag Flag) bool { return c.Flags&flag != 0 }

// Has reports whether an option was given in any of the space-separated spellings.
func (c *Call) Has(names string) bool {
	return slices.ContainsFunc(c.Options, func(g Given) bool { return wordlist.Has(names, g.Name) })
}

// Value returns the argument of the last option given in one of the spellings.
func (c *Call) Value(names string) (value.Field, bool) {
	for _, given := range slices.Backward(c.Options) {
		if given.HasValue && wordlist.Has(names, given.Name) {
			return given.Value, true
		}
	}
	return value.Field{}, false
}

// ValueOr is Value, with what the program assumes when the option is not given.
func (c *Call) ValueOr(names, assumed string) value.Field {
	if given, ok := c.Value(names); ok {
		return given
	}
	return c.Implied(assumed)
}

// Values returns the arguments of all options given in one of the spellings.
func (c *Call) Values(names string) []value.Field {
	var values []value.Field
	for _, given := range c.Options {
		if given.HasValue && wordlist.Has(names, given.Name) {
			values = append(values, given.Value)
		}
	}
	return values
}

// FirstOperand returns a list of the first operand, which is empty if there is none.
func (c *Call) FirstOperand() []value.Field { return c.Operands[:min(1, len(c.Operands))] }

// LaterOperands returns those after the first.
func (c *Call) LaterOperands() []value.Field { return c.Operands[min(1, len(c.Operands)):] }

// Implied returns a field for text that the program supplies itself.
func (c *Call) Implied(text string) value.Field {
	return value.Field{Word: value.Text(text), Span: c.Span}
}

// Do records an effect on something that is not a file, unless this is a dry run.
func (c *Call) Do(kind effect.Kind, what string, traits effect.Traits, subjects ...value.Field) {
	if c.Is(DryRun) && kind.Changes() {
		c.resource = effect.Resource{}
		return
	}
	name, payload := c.Describe(what, subjects)
	c.Emit(kind, name, traits, payload)
}

// Describe names a target by what it is and its first subjects, and returns the origins of them all.
func (c *Call) Describe(what string, subjects []value.Field) (value.Field, effect.Payload) {
	const named = 4
	names := []string{what}
	var payload effect.Payload
	for i, subject := range subjects {
		payload = payload.Merge(subject.Payload())
		if i < named {
			names = append(names, value.Abbreviate(subject.String()))
		} else if i == named {
			names = append(names, "…")
		}
	}
	return c.Implied(strings.TrimSpace(strings.Join(names, " "))), payload
}

// File records an effect on the files that a field names, with the traits of the Spec.
func (c *Call) File(kind effect.Kind, path value.Field, how Access) {
	how.Traits |= c.Spec.FileTraits
	c.Shell.File(kind, path, how)
}

// Touch records an effect on a file, as the call's flags qualify it.
func (c *Call) Touch(kind effect.Kind, path value.Field) {
	if !c.Is(DryRun) || kind == effect.Read {
		c.File(kind, path, Access{Recursive: c.Is(Recursive), OneVolume: c.Is(OneVolume)})
	}
}

// Read records that a file is read and returns its content. "-" is stdin.
func (c *Call) Read(path value.Field) value.Value {
	if path.Is("-") {
		return c.Input()
	}
	c.Touch(effect.Read, path)
	return c.Content(path, c.Is(Recursive))
}

// Write records that a file receives content, as the call's flags qualify it. "-" is stdout.
func (c *Call) Write(path value.Field, content value.Value) {
	if path.Is("-") {
		c.Print(content)
		return
	}
	if c.Is(DryRun) {
		return
	}
	kind := effect.Write
	switch {
	case c.Is(Appending):
		kind = effect.Append
	case c.Is(KeepsExisting):
		kind = effect.Create
		if old := c.Content(path, false); !IsUnseenFile(old[0]) {
			content = old.Union(content)
		}
	}
	c.File(kind, path, Access{})
	c.Store(path, content, c.Is(Appending))
}

// Edit records that a file is changed in place.
func (c *Call) Edit(path value.Field) {
	if !c.Is(DryRun) {
		c.File(effect.Write, path, Access{Recursive: c.Is(Recursive), Traits: effect.Edits})
		edited := c.Unknown(0, c.Content(path, false).Payload())
		c.Store(path, value.Value{edited.Word()}, false)
	}
}

// WriteInto records that a folder receives files whose names are not known.
func (c *Call) WriteInto(dir value.Field) {
	if !c.Is(DryRun) {
		c.File(effect.Write, AnyFileIn(dir), Access{})
	}
}

// Opaque records that the call does more than the analyzer can see.
func (c *Call) Opaque(traits effect.Traits) {
	c.Emit(effect.Opaque, c.Implied(c.Name), traits, effect.Payload{})
}

// OpaqueIfUnknown is for words that decide what a program does, such as a verb or an HTTP method.
// It records that the call is not understood if only run time can tell how one of them starts.
func (c *Call) OpaqueIfUnknown(words ...value.Field) {
	if slices.ContainsFunc(words, func(word value.Field) bool { return len(word.Parts) > 0 && word.Parts[0].Kind == value.Hole }) {
		c.Opaque(0)
	}
}

// noteOptionInjection finds outside text that stands where the program would
// take an option, when one of its options runs code.
func (c *Call) noteOptionInjection() {
	for _, operand := range c.Operands[:c.exposed] {
		if len(operand.Parts) == 0 || operand.Parts[0].Kind == value.Literal {
			continue
		}
		payload, ok := outsideStart(operand.Word)
		if !ok || !slices.ContainsFunc(c.Spec.Options, func(o Option) bool { return o.Value == Code }) {
			continue
		}
		subject := operand.Parts[0].Text
		if payload.Origin.Has(effect.FromFileName) {
			subject = "a file name"
		}
		name := operand.With(value.Text("an option of " + c.Name))
		name.When = value.NewFault(effect.LooksLikeOption, subject, operand.Span)
		c.Emit(effect.Run, name, effect.BuiltAtRunTime, payload)
	}
}

func outsideStart(word value.Word) (effect.Payload, bool) {
	if word.Parts[0].Flags&value.Vetted != 0 {
		return effect.Payload{}, false
	}
	spelled := word.Spelled()
	first := spelled.Parts[0]
	if first.Kind == value.Glob {
		return effect.Payload{Origin: effect.FromFileName}, spelled.String() == "*"
	}
	if first.Kind != value.Hole || first.Unknown.Shape.Has(value.Numeric) {
		return effect.Payload{}, false
	}
	return first.Unknown.Payload, first.Unknown.Payload.Origin.Has(effect.FromNetwork)
}
