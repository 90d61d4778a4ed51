package files

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func runXargs(c *call) {
	argv := c.Operands
	if len(argv) == 0 {
		argv = []value.Field{c.Implied("echo")}
	}
	marker, replaces := c.Value("-I -J -i --replace")
	if !replaces && c.Has("-i --replace") {
		marker, replaces = c.Implied("{}"), true
	}
	scope := cmd.Scope{Stdin: value.Of(""), Repeats: true}
	for _, input := range argumentInput(c) {
		items := xargsItems(c, input, replaces)
		if !replaces {
			c.Run(append(slices.Clip(argv), items...), scope)
			continue
		}
		for _, item := range items {
			c.Run(kit.FillTemplate(argv, marker.String(), item.Word), scope)
		}
	}
}

func argumentInput(c *call) value.Value {
	if file, ok := c.Value("-a --arg-file"); ok {
		return c.Read(file)
	}
	return c.Input()
}

func xargsItems(c *call, input value.Word, wholeLines bool) []value.Field {
	separators := value.Blanks
	delimiter, delimited := c.Value("-d --delimiter")
	switch {
	case c.Has("-0 --null"):
		separators = "\x00"
	case delimited && !delimiter.Is(`\n`):
		separators = delimiter.String()
	case delimited || wholeLines:
		separators = "\n"
	}
	var items []value.Field
	for _, record := range input.Records(separators) {
		if separators == value.Blanks {
			record = splitBy(record, c)
		}
		items = append(items, value.Field{Word: record, Span: c.Span})
	}
	return items
}

// splitBy marks the unknown parts of a record as split at blanks by the program.
func splitBy(record value.Word, c *call) value.Word {
	record.Parts = slices.Clone(record.Parts)
	for i := range record.Parts {
		if part := &record.Parts[i]; part.Kind == value.Hole {
			part.Flags |= value.Splittable
			part.Ref = c.Span
		}
	}
	if _, known := record.Known(); known {
		return record
	}
	return record.Via(effect.Unquoted, c.Name, c.Span)
}

func runParallel(c *call) {
	c.ApplyOptions()
	if c.Is(cmd.DryRun) {
		return
	}
	var scope cmd.Scope
	if login, ok := c.Value("-S --sshlogin"); ok && !login.Is(":") {
		scope.Host = cmd.HostOf(login.Word)
	}
	if c.Has("--pipe --spreadstdin --pipe-part") && len(c.Operands) > 0 {
		scope.Stdin = argumentInput(c)
		c.RunCode(value.Join(c.Operands), scope)
		return
	}
	template, items := parallelItems(c)
	marker := "{}"
	if given, ok := c.Value("-I"); ok {
		marker = given.String()
	}
	for _, item := range items {
		if len(template) == 0 {
			c.RunCode(item, scope)
			continue
		}
		// parallel quotes each item, as a parameter would be.
		code := value.Join(template)
		if _, _, found := code.Cut(marker); !found {
			code.Word = value.Concat(code.Word, value.Text(" "+marker))
		}
		code.Word = code.Replace(marker, value.Text(`"$1"`))
		scope.Params = []value.Field{c.Implied("sh"), item}
		scope.Repeats = true
		c.RunCode(code, scope)
	}
}

// parallelItems takes the items from after ":::", from the files after "::::", or else from the input.
func parallelItems(c *call) (template, items []value.Field) {
	var separator string
	var inputs value.Value
	for _, operand := range c.Operands {
		switch text := operand.String(); {
		case wordlist.Has("::: :::+ :::: ::::+", text):
			separator = text
		case separator == "":
			template = append(template, operand)
		case wordlist.Has("::: :::+", separator):
			items = append(items, operand)
		default:
			inputs = append(inputs, c.Read(operand)...)
		}
	}
	if separator == "" {
		inputs = argumentInput(c)
	}
	for _, input := range inputs {
		items = append(items, xargsItems(c, input, true)...)
	}
	return template, items
}
