package files

import (
	"path"
	"slices"
	"strconv"
	"strings"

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
		if scope.For = nil; replaces || c.Has("-r --no-run-if-empty") || needsFiles(c, argv) {
			scope.For = listingOfAll(items)
		}
		if !replaces {
			c.Run(append(slices.Clip(argv), items...), scope)
			continue
		}
		for _, item := range items {
			c.Run(kit.FillTemplate(argv, marker.String(), item.Word), scope)
		}
	}
}

// needsFiles reports whether a command does nothing without more operands. GNU xargs runs it once also on an empty input.
func needsFiles(c *call, argv []value.Field) bool {
	name, _ := argv[0].Known()
	entry := c.Entry(path.Base(name))
	if entry == nil || slices.ContainsFunc(value.Join(argv).Parts, value.Part.IsListed) { // then it has names from elsewhere
		return false
	}
	return cmd.Parse(c.Shell, entry, name, argv[1:], c.Span).Is(cmd.NeedsFiles)
}

// listingOfAll returns nil unless each item has a listing.
func listingOfAll(items []value.Field) *value.Listing {
	listings := make([]*value.Listing, len(items))
	for i, item := range items {
		if listings[i] = item.Listing(); listings[i] == nil || listings[i].Form == value.Loose {
			return nil
		}
	}
	return value.Merged(listings)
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
	case delimited && delimiter.Is(`\0`):
		separators = "\x00"
	case delimited && !delimiter.Is(`\n`):
		separators = delimiter.String()
	case delimited || wholeLines:
		separators = "\n"
	}
	if separators == "\n" || separators == value.Blanks {
		input = c.AsNames(input)
	}
	var items []value.Field
	for _, record := range withArguments(c, input, separators, wholeLines).Records(separators) {
		if separators == value.Blanks {
			record = splitBy(record, c)
		}
		items = append(items, value.Field{Word: record, Span: c.Span})
	}
	return items
}

// withArguments returns an input whose listing, if it has one, is of the arguments that the program makes of it.
func withArguments(c *call, input value.Word, separators string, wholeLines bool) value.Word {
	terminator := separators
	if separators == value.Blanks {
		terminator = "\n"
	}
	listing := value.Value{input}.Listing(terminator)
	if listing == nil {
		if !strings.ContainsAny(separators, "\n\x00") {
			return input.Unlisted() // it cuts the names apart
		}
		return input.Loosened()
	}
	form := value.Arguments
	if count, _ := c.Value("-n --max-args"); wholeLines || count.Is("1") {
		form = value.InTurn
	}
	readsQuotes := c.Name != "parallel" && !c.Has("-0 --null -d --delimiter")
	arguments := listing.Then(form, c.StepName(), func(listed value.Listed) value.Listed {
		stops := c.Has("-E -e --eof")
		listed = listed.Each(func(line string) []string {
			if !readsQuotes {
				return slices.DeleteFunc([]string{line}, func(text string) bool { return text == "" })
			}
			words, ok := xargsWords(line, wholeLines)
			stops = stops || !ok
			return words
		})
		for i, name := range listed.Names {
			listed.Names[i].Maybe = name.Maybe || stops
			// The unknown counts as split, so it cannot stand for a word with a blank.
			listed.Whole = listed.Whole && (separators != value.Blanks || !strings.ContainsAny(name.Text, value.Blanks))
		}
		listed.Rewritten = listed.Rewritten && !readsQuotes
		return listed
	})
	stream := value.Value{input}.WithListing(arguments, terminator)[0]
	if stream.Records(terminator)[0].Listing() != arguments {
		return input // text around the names
	}
	return stream
}

// xargsWords reads a line with its quotes. At one that is not closed, xargs stops.
func xargsWords(line string, isOne bool) (words []string, ok bool) {
	var word strings.Builder
	started := false
	for at := 0; at < len(line); at++ {
		switch char := line[at]; {
		case char == '"' || char == '\'':
			length := strings.IndexByte(line[at+1:], char)
			if length < 0 {
				return words, false
			}
			word.WriteString(line[at+1 : at+1+length])
			at, started = at+1+length, true
		case char == '\\' && at+1 < len(line):
			at++
			word.WriteByte(line[at])
			started = true
		case char != ' ' && char != '\t' || isOne && started:
			word.WriteByte(char)
			started = true
		case started:
			words, started = append(words, word.String()), false
			word.Reset()
		}
	}
	if started {
		words = append(words, word.String())
	}
	return words, true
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
		scope.Params = []value.Field{c.Implied("sh")}
		for _, placeholder := range [...]string{marker, "{.}", "{/}", "{//}", "{/.}"} {
			if _, _, found := code.Cut(placeholder); found {
				code.Word = code.Replace(placeholder, value.Text(`"$`+strconv.Itoa(len(scope.Params))+`"`))
				scope.Params = append(scope.Params, item.With(pathPart(item.Word, placeholder)))
			}
		}
		if len(scope.Params) == 1 {
			code.Word, scope.Params = value.Concat(code.Word, value.Text(` "$1"`)), append(scope.Params, item)
		}
		scope.Repeats, scope.For = true, item.Listing()
		c.RunCode(code, scope)
	}
}

// pathPart returns what parallel and fd put for a placeholder: the name without its extension, its folder, or both, or just the folder.
func pathPart(item value.Word, placeholder string) value.Word {
	var part value.Word
	switch stem := item.Derive(value.BaseName); placeholder {
	case "{/}":
		part = item.Base()
	case "{//}":
		part = item.Dir()
	case "{/.}":
		part = stem
	case "{.}":
		part = item.Dir().Under(stem)
	default:
		return item
	}
	cut := func(text string) (string, bool) {
		if placeholder == "{//}" {
			return value.Text(text).Dir().String(), true
		}
		if strings.Contains(placeholder, "/") {
			text = text[strings.LastIndexByte(text, '/')+1:]
		}
		if strings.Contains(placeholder, ".") {
			text = strings.TrimSuffix(text, path.Ext(text))
		}
		return text, true
	}
	if text, known := item.Known(); known {
		text, _ = cut(text)
		return value.Text(text)
	}
	return part.RenamedFrom(item, placeholder, cut)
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
			if matches := c.Given(operand); operand.HasGlob() && matches != nil {
				operand.Word = value.FileNames(operand.Plain(), operand.Span, 0).WithListing(matches.Split(value.InTurn, c.StepName(), ""))
			}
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
