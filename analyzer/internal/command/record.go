package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// Unlisted reads the command line of a program of which nothing is known.
var Unlisted = Spec{Style: AnyOptions}

// Record writes the parsed command line into the form in which a call leaves the analyzer.
// name is the word that has started the program. It has to come before Apply, since handlers rearrange the call.
func (c *Call) Record(record *effect.Call, name value.Field) {
	if 1+len(c.line) != len(record.Words) {
		// These are not the words that were written, as when the kernel hands a script to its interpreter.
		record.Traits |= c.Traits()
		return
	}
	record.Args = make([]effect.Word, 1+len(c.line))
	record.Args[0] = wordOf(name, 0)
	for i, field := range c.line {
		record.Args[i+1] = wordOf(field, i+1)
	}
	_, record.Subcommand, _ = strings.Cut(c.Name, " ")
	record.Options, record.Operands, record.Tasks, record.Passwords = nil, nil, nil, nil

	// Each word is an option, a value that one has taken, or else free.
	isOption, isFree := make([]bool, len(c.line)), slices.Repeat([]bool{true}, len(c.line))
	for given := range c.AllOptions {
		isOption[given.at] = true
		clear(isFree[given.at:given.end])
	}
	for i, before := range record.Args[:len(c.line)] {
		record.Args[i+1].MayBeValue = (!isFree[i] && !isOption[i]) || (before.Dashed && !strings.Contains(before.Text, "="))
	}
	c.recordOperands(record, isFree)
	c.recordOptions(record, false)
	passed := Call{Spec: &Unlisted, line: c.line}
	for i, field := range c.line {
		field = asOption(field)
		if prefix := field.Prefix(); !isOption[i] && len(prefix) > 1 && prefix[0] == '-' && !field.Is("--") {
			passed.parseOption(field, prefix, c.line[i+1:])
		}
	}
	passed.recordOptions(record, true)
	slices.SortStableFunc(record.Options, func(a, b effect.Option) int { return cmp.Compare(a.At, b.At) })
	c.characterize(record)
}

func wordOf(field value.Field, at int) effect.Word {
	return effect.Word{
		Text: field.String(), At: at, Span: field.Span, Origin: field.Payload().Origin,
		Dashed:  strings.HasPrefix(asOption(field).Prefix(), "-"),
		Unknown: slices.ContainsFunc(field.Parts, func(part value.Part) bool { return part.Kind == value.Hole }),
	}
}

// recordOperands goes backwards, since the free words that are no operands are the subcommands before them, and a "--".
func (c *Call) recordOperands(record *effect.Call, isFree []bool) {
	left := len(c.Operands)
	if left > 0 {
		record.Operands = make([]effect.Word, left)
	}
	for i := len(c.line) - 1; i >= 0 && left > 0; i-- {
		if isFree[i] && (!c.line[i].Is("--") || c.Operands[left-1].Is("--")) {
			left--
			record.Operands[left] = record.Args[i+1]
		}
	}
}

func (c *Call) recordOptions(record *effect.Call, passed bool) {
	var seen letters
	for given, next := range c.AllOptions {
		option := effect.Option{Name: given.Name, Alias: given.alias(), At: given.at + 1, Passed: passed}
		switch {
		case given.joined:
			option.Value = new(wordOf(given.Value, option.At))
		case given.HasValue, given.Option == nil && next != nil:
			option.Value = &record.Args[option.At+1]
		case len(given.Name) == len("-x") && !seen.add(given.Name[1]):
			continue
		}
		record.Options = append(record.Options, option)
	}
}

// alias returns the long spelling of a letter, or the letter of a long spelling; "" if there is none.
func (g Given) alias() string {
	if g.Option == nil {
		return ""
	}
	before := ""
	for name := range strings.SplitSeq(g.Option.Names, " ") {
		switch isPair := len(before) == len("-x") && strings.HasPrefix(name, "--"); {
		case isPair && before == g.Name:
			return name
		case isPair && name == g.Name:
			return before
		}
		before = name
	}
	return ""
}

// RunsScript notes the file of code that the program runs.
func (c *Call) RunsScript(file value.Field) {
	if record := c.Recorded(); record != nil {
		record.Script = new(c.wordAt(file))
	}
}

// RunsTask notes a module or task that only the handler can tell.
func (c *Call) RunsTask(name value.Field) {
	if record := c.Recorded(); record != nil {
		record.Tasks = append(record.Tasks, c.wordAt(name))
	}
}

func (c *Call) wordAt(field value.Field) effect.Word {
	return wordOf(field, 1+slices.IndexFunc(c.line, func(arg value.Field) bool { return arg.Span == field.Span }))
}
