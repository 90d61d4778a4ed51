package interp

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

var readSpec = command.Spec{
	Style:   command.OptionsFirst | command.AnyOptions,
	Options: []command.Option{{Names: "-a -d -i -n -N -p -t -u", Value: command.Text}, {Names: "-r"}},
}

var mapfileSpec = command.Spec{
	Style:   command.OptionsFirst | command.AnyOptions,
	Options: []command.Option{{Names: "-d -n -O -s -u -C -c", Value: command.Text}},
}

func (in *interp) read(args []value.Field) outcome {
	call := command.Parse(nil, &readSpec, "read", args, in.command)
	lines := in.inputLines(call)
	if !call.Has("-r") {
		lines = lines.Map(withoutBackslashes)
	}
	if call.Has("-n -N") {
		lines = lines.Map(cutShort)
	}
	if name, ok := call.Value("-a"); ok {
		list, _ := in.resolve(name.String())
		in.bind(list, in.wordsOf(lines))
		return in.either()
	}
	names := call.Operands
	if len(names) == 0 {
		names = []value.Field{call.Implied("REPLY")}
	}
	for i, field := range names {

		var column value.Value
		for _, line := range lines {
			column = column.Union(value.Value{in.column(line, i, len(names))})
		}
		in.setNamed(field, column, in.command)
	}
	result := in.either()
	// A loop over known text ends with a read that finds nothing.
	isLoopTest := in.repeats && in.tested > 0 && len(call.Options) <= 1
	if text, known := in.streams.stdin.Known(); known && isLoopTest && strings.HasSuffix(text, "\n") {
		for _, field := range names {
			in.setNamed(field, emptyValue, in.command)
		}
		result.fail = in.st
	}
	return result
}

// cutShort returns some characters of a line, which need not be all that are known.
func cutShort(line value.Word) value.Word {
	if _, known := line.Known(); known {
		return derived(line)
	}
	return line
}

func withoutBackslashes(line value.Word) value.Word {
	strip := func(text string) (string, bool) {
		if strings.Contains(text, `\`) {
			text = strings.NewReplacer(`\\`, `\`, `\`, "").Replace(text)
		}
		return text, true
	}
	if text, known := line.Known(); known && strings.Contains(text, `\`) {
		text, _ = strip(text)
		line.Parts = value.Text(text).Parts
	}
	return asRead(line, line, "read", strip)
}

// wordsOf returns the array that read -a makes of a line.
func (in *interp) wordsOf(lines value.Value) *variable {
	var lists []commandLine
	for _, line := range in.unfold(lines) {
		if _, known := line.Known(); !known {
			return &variable{attrs: array, rest: lines.Map(derived)}
		}
		var list commandLine
		for _, word := range line.WithFlags(value.Splittable).Fields(in.separators(), false) {
			list.fields = append(list.fields, value.Field{Word: word})
		}
		in.spend(len(list.fields))
		lists = append(lists, list)
	}
	return in.joinLists(lists, 0)
}

// column returns what read gives the variable at index, of count. The last takes the rest of the line.
func (in *interp) column(line value.Word, index, count int) value.Word {
	text, known := line.Known()
	if !known && !holdsListing(line) {
		return unknownColumn(line, count)
	}
	separators := in.separators()
	in.spend(index)
	if !known {
		step := fmt.Sprint("column", index, count, separators)
		return asRead(unknownColumn(line, count), line, step, func(text string) (string, bool) {
			return columnOf(text, separators, index, count), true
		})
	}
	line.Parts = value.Text(columnOf(text, separators, index, count)).Parts
	return line
}

// asRead returns what read has made of a line, with the real texts where that has a listing.
func asRead(made, line value.Word, step string, change func(string) (string, bool)) value.Word {
	if texts := line.Texts(); texts != nil {
		return made.WithListing(texts.Renamed(step, change))
	}
	return made
}

func unknownColumn(line value.Word, count int) value.Word {
	if count == 1 {
		return line
	}
	return derived(line)
}

func columnOf(text, separators string, index, count int) string {
	isBlank := func(r rune) bool { return strings.ContainsRune(value.Blanks, r) && strings.ContainsRune(separators, r) }
	cut := func(text string) (word, rest string) {
		at := strings.IndexAny(text, separators)
		if at < 0 {
			return text, ""
		}
		rest = strings.TrimLeftFunc(text[at:], isBlank)
		if r, size := utf8.DecodeRuneInString(rest); strings.ContainsRune(separators, r) {
			rest = strings.TrimLeftFunc(rest[size:], isBlank)
		}
		return text[:at], rest
	}
	text = strings.TrimFunc(text, isBlank)
	for range index {
		_, text = cut(text)
	}
	if word, rest := cut(text); index < count-1 || rest == "" {
		text = word
	}
	return text
}

// inputLines returns a value that may be any record of a builtin's input.
func (in *interp) inputLines(call *command.Call) value.Value {
	input := in.streams.stdin
	if number, ok := call.Value("-u"); ok {
		opened, _ := in.streams.named(number, true)
		input = opened.source
	}
	if input == nil {
		typed := &value.Unknown{Name: "the input", Span: in.command, Payload: effect.Payload{Origin: effect.FromInput}}
		return value.Value{typed.MaySplit().MayBeEmpty(effect.NoOutput, "read").Word()}
	}
	separator := "\n"
	if delimiter, ok := call.Value("-d"); ok {
		separator = delimiter.String() + "\x00"
	}
	input = in.readInTurn(call, input, separator[:1])
	var lines value.Value
	for _, word := range in.unfold(input).Unguarded() {
		records := word.Records(separator)
		in.spend(len(records))
		for _, record := range records {
			lines = lines.Union(value.Value{in.oneRecord(record)})
		}
		if text, known := word.Known(); known && separator == "\n" && strings.Contains("\n"+text, "\n\n") && len(input) == 1 {
			lines = lines.Union(emptyValue)
		}
	}
	if lines == nil {
		return emptyValue
	}
	return lines
}

// readInTurn returns an input with the listing of what read takes from it. Only a loop's test is sure to stop where there is no name.
func (in *interp) readInTurn(call *command.Call, input value.Value, separator string) value.Value {
	listing := input.Listing(separator)
	switch {
	case listing != nil && listing.Form == value.InTurn && !call.Has("-n -N"):
		return input
	case call.Name == "read" && (!in.repeats || in.tested == 0) || call.Has("-n -N"):
		return input.Map(value.Word.Unlisted)
	case listing == nil || call.Name != "read":
		return input.Map(value.Word.Loosened)
	default:
		return input.WithListing(listing.Split(value.InTurn, "read"+strconv.Itoa(in.command.Start), ""), separator)
	}
}

func (in *interp) oneRecord(record value.Word) value.Word {
	sole := record.Sole()
	if sole == nil {
		return record
	}
	one := *sole.Unknown
	if in.config.AnyCaller && holdsData(one.Payload) {
		one.Payload.Origin |= effect.FromLine
	}
	if one.Shape.Has(value.Several) {
		one.Empty, one.Depth = nil, in.unsure+2
	} else if one.Stands == nil && one.Splits == nil && !one.Payload.Origin.Has(effect.FromProgram) {
		one.MaySplit()
	}
	part := *sole
	part.Unknown = &one
	record.Parts = []value.Part{part}
	return record
}

func (in *interp) mapfile(args []value.Field) outcome {
	call := command.Parse(nil, &mapfileSpec, "mapfile", args, in.command)
	name := "MAPFILE"
	if len(call.Operands) > 0 {
		name, _ = in.resolve(call.Operands[0].String())
	}
	if lines := in.inputLines(call); call.Has("-O") {
		in.setSomeElement(name, lines)
	} else {
		in.bind(name, &variable{attrs: array, rest: lines})
	}
	if callback, ok := call.Value("-C"); ok {
		return in.evaluate(callback, "mapfile")
	}
	return in.succeeds()
}

func (in *interp) getopts(args []value.Field) outcome {
	if len(args) < 2 {
		return in.mayFail()
	}
	if _, assigned := in.names.Find("OPTIND"); assigned {
		in.set("OPTIND", value.Value{in.unknownInherited("OPTIND").Word()}, in.command)
	}
	before := in.st
	letter := &value.Unknown{Name: "$" + args[1].String(), Span: in.command, Shape: value.BaseName}
	in.set(args[1].String(), value.Value{letter.Word()}, in.command)
	argument := in.lookup(params).all()
	if sole := argument[0].Sole(); len(argument) == 1 && sole != nil {
		argument = value.Value{argument[0].Derive(0)}
		argument[0].Parts[0].Unknown.Shape = 0
	} else if strings.HasPrefix(argument[0].Prefix(), "-") {
		argument = argument.Widen()
	}
	in.noteParsing(in.command)
	in.set("OPTARG", argument.Map(func(word value.Word) value.Word { return word.Via(effect.Parsed, "$OPTARG", in.command) }), in.command)
	return outcome{ok: in.st, fail: before, isPredicate: true}
}
