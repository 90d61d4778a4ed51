package text

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/secret"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// This file has what the small filters make of a listing of real names. Whatever they
// are not known to do exactly leaves their output as it would be without a disk.

// A lineChange returns what a filter prints for one line, and whether that can be told.
type lineChange func(line string) (printed []string, ok bool)

// A nameFilter is a call that is fed a listing.
type nameFilter struct {
	*call
	listing   *value.Listing
	separator string
	// isKnown is set when the input is whole lines that the source shows.
	isKnown bool
}

// maxListedText bounds the known text that is taken for a listing.
const maxListedText = 1 << 12

// fedNames returns nil unless a listing tells the input. zero are the options that end each line with NUL.
func fedNames(c *call, input value.Value, zero string) *nameFilter {
	if c.World() == nil || input.Held() != nil {
		return nil
	}
	f := &nameFilter{call: c, separator: "\n"}
	if c.Gives(zero) {
		f.separator = "\x00"
	}
	if text, known := input.Known(); known && len(text) <= maxListedText {
		f.listing = value.ListingOf(text, f.separator)
		f.isKnown = strings.HasSuffix(text, f.separator) && input[0].When == nil
	} else if f.listing = input.Listing(f.separator); f.listing == nil {
		return nil
	}
	return f
}

// printing returns the output, known to be the records of a listing.
func (f *nameFilter) printing(output value.Value, listing *value.Listing) value.Value {
	if f.isKnown {
		if text, known := listing.Get().Text(f.separator); known {
			return value.Of(text)
		}
	}
	if len(output) == 1 && output[0].Sole() != nil {
		output = value.Value{value.Concat(output[0], value.Text(f.separator))}
	}
	return output.WithListing(listing, f.separator)
}

// eachLine returns the output of a filter that takes each line by itself.
func (f *nameFilter) eachLine(output value.Value, change lineChange) value.Value {
	if f == nil || change == nil {
		return output
	}
	if f.listing.Form == value.InTurn {
		return f.printing(output, f.listing.Renamed(f.StepName(), func(name string) (string, bool) {
			printed, ok := change(name)
			return strings.Join(printed, f.separator), ok && len(printed) <= 1 && !strings.Contains(name, f.separator)
		}))
	}
	return f.printing(output, f.listing.Then(value.Records, f.StepName(), func(listed value.Listed) value.Listed {
		whole, rewritten := true, listed.Rewritten
		listed = listed.Each(func(name string) []string {
			printed, ok := change(name)
			whole = whole && ok
			rewritten = rewritten || slices.ContainsFunc(printed, func(text string) bool { return text != name && strings.ContainsAny(text, `"'\`) })
			return printed
		})
		listed.Whole, listed.Rewritten = whole, rewritten
		return listed
	}))
}

// allLines returns the output of a filter that goes by all the lines.
func (f *nameFilter) allLines(output value.Value, change func(value.Listed) value.Listed) value.Value {
	if f == nil || change == nil || f.listing.Form != value.Records {
		return output
	}
	return f.printing(output, f.listing.Then(value.Records, f.StepName(), change))
}

func within(window value.Window) func(value.Listed) value.Listed {
	return func(listed value.Listed) value.Listed { return listed.Within(window) }
}

// listedEnd is for head, or else tail.
func listedEnd(c *call, input, output value.Value, isHead bool) value.Value {
	names := fedNames(c, input, "-z --zero-terminated")
	if names == nil || len(c.Operands) > 1 || !c.HasOnly("-n --lines -z --zero-terminated -0 -1 -2 -3 -4 -5 -6 -7 -8 -9") {
		return output
	}
	spelled := lineCount(c)
	count, err := strconv.Atoi(strings.TrimLeft(spelled, "+-"))
	isMixed := func(arg value.Field) bool { // as in -5z
		option := arg.String()
		return len(option) > 2 && option[0] == '-' && isDigits(option[1:2]) && !isDigits(option[1:])
	}
	switch {
	case err != nil || count > 1<<30 || slices.ContainsFunc(c.Args, isMixed):
		return output
	case isHead && spelled[0] == '-':
		return names.allLines(output, within(value.Window{SkipLast: count}))
	case isHead:
		return names.allLines(output, within(value.Window{First: &count}))
	case spelled[0] == '+':
		return names.allLines(output, within(value.Window{SkipFirst: count - 1}))
	default:
		return names.allLines(output, within(value.Window{Last: &count}))
	}
}

// runReorder serves a filter that the Spec describes, and follows a listing through it if that is its input.
func runReorder(c *call, options string, change func(value.Listed) value.Listed) {
	if len(c.Operands) == 0 && c.HasOnly(options) {
		if names := fedNames(c, c.Input(), "-z --zero-terminated"); names != nil {
			c.Print(names.allLines(c.Output(c.Input()), change))
			return
		}
	}
	c.Standard()
}

func runTac(c *call) { runReorder(c, "", value.Listed.Reversed) }

func runUniq(c *call) {
	runReorder(c, "-z --zero-terminated", func(listed value.Listed) value.Listed {
		// Twins that are apart stay, unless nothing may be between them.
		seen := map[string]bool{}
		for i, name := range listed.Names {
			listed.Names[i].Maybe, seen[name.Text] = name.Maybe || seen[name.Text], true
		}
		return listed
	})
}

func sortNames(c *call) {
	const numeric, reverse = "-n --numeric-sort", "-r --reverse"
	var key func(string) float64
	if c.Has(numeric) {
		key = leadingNumber
	}
	byBytes := c.World() != nil && c.SortsByBytes()
	runReorder(c, numeric+" "+reverse+" -z --zero-terminated -u --unique", func(listed value.Listed) value.Listed {
		if listed = listed.Sorted(key, byBytes); c.Has("-u --unique") {
			listed = distinct(listed, key != nil)
		}
		if c.Has(reverse) {
			return listed.Reversed()
		}
		return listed
	})
}

// distinct keeps one of each name. With byKey, any name may be taken for another's twin.
func distinct(listed value.Listed, byKey bool) value.Listed {
	var names []value.ListedName
	places := map[string]int{}
	for _, name := range listed.Names {
		if at, seen := places[name.Text]; seen {
			names[at].Maybe = names[at].Maybe && (name.Maybe || byKey)
			continue
		}
		name.Maybe = name.Maybe || byKey
		places[name.Text], names = len(names), append(names, name)
	}
	listed.Names = names
	return listed
}

func leadingNumber(line string) float64 {
	line = strings.TrimLeft(line, " \t")
	rest := strings.TrimLeft(strings.TrimPrefix(line, "-"), "0123456789")
	if fraction, found := strings.CutPrefix(rest, "."); found {
		rest = strings.TrimLeft(fraction, "0123456789")
	}
	number, _ := strconv.ParseFloat(line[:len(line)-len(rest)], 64) // a line without one counts as 0
	return number
}

func cutLine(c *call) lineChange {
	list, _ := c.Value("-f --fields -b --bytes -c --characters")
	ranges, ok := cutRanges(list.String())
	delimiter, known := c.ValueOr("-d --delimiter", "\t").Known()
	if !ok || !known || len(delimiter) != 1 || !c.HasOnly("-d --delimiter -f --fields -b --bytes -c --characters -z --zero-terminated") {
		return nil
	}
	if !c.Has("-f --fields") {
		delimiter = ""
	}
	return func(line string) ([]string, bool) {
		fields := strings.Split(line, delimiter)
		if len(fields) == 1 && delimiter != "" {
			return fields, true
		}
		var kept []string
		for i, field := range fields {
			if slices.ContainsFunc(ranges, func(r [2]int) bool { return r[0] <= i+1 && i+1 <= r[1] }) {
				kept = append(kept, field)
			}
		}
		return []string{strings.Join(kept, delimiter)}, delimiter != "" || len(fields) == len(line) // GNU counts bytes, and BSD characters
	}
}

// listedTranslation is for a tr that leaves the ends of lines alone.
func listedTranslation(c *call, input, output value.Value, from, to string) value.Value {
	if strings.ContainsAny(from+to, "\n\x00") {
		return output
	}
	return fedNames(c, input, "").eachLine(output, func(line string) ([]string, bool) {
		return []string{trTranslate(line, from, to)}, len([]rune(line+from+to)) == len(line+from+to)
	})
}

// listedSed follows a script that picks lines by their numbers, or else takes each by itself.
func listedSed(c *call, input, output value.Value, script string) value.Value {
	names := fedNames(c, input, "-z --null-data")
	if names == nil || len(script) > maxPattern || !c.HasOnly("-e --expression -n --quiet --silent -E -r --regexp-extended -z --null-data") {
		return output
	}
	r := &sedRun{sedReader: sedReader{text: script}}
	if c.Has("-E -r --regexp-extended") {
		r.flavor = extended
	}
	commands, quiet := r.commands(), c.Has("-n --quiet --silent")
	if r.failed || r.inexact || r.at < len(r.text) || !isPortable(c, script, r.flavor) {
		return output
	}
	if r.byPlace {
		if window, ok := sedWindow(commands, quiet); ok {
			return names.allLines(output, within(window))
		}
		return output
	}
	return names.eachLine(output, func(line string) (printed []string, ok bool) {
		r.line, r.printed, r.dropped = secret.Literal(line), nil, false
		if r.apply(commands); !r.dropped && !quiet {
			r.printed = append(r.printed, r.line)
		}
		for _, result := range r.printed {
			printed = append(printed, result.Plain())
		}
		return printed, len(line) <= maxPattern && !strings.Contains(line, "\n")
	})
}

// sedWindow reads 1,5d, $d, 5q and, under -n, 2,5p.
func sedWindow(commands []*sedCommand, quiet bool) (value.Window, bool) {
	if len(commands) != 1 || commands[0].negated || commands[0].from.pattern != nil || commands[0].to.pattern != nil {
		return value.Window{}, false
	}
	letter, from, to := commands[0].letter, commands[0].from.number, commands[0].to.number
	if to != lastLine && from != lastLine {
		to = max(from, to)
	}
	switch {
	case quiet != (letter == 'p') || from == 0:
	case letter == 'd' && from == lastLine:
		return value.Window{SkipLast: 1}, true
	case letter == 'd' && to == lastLine:
		return value.Window{First: new(from - 1)}, true
	case letter == 'd' && from == 1:
		return value.Window{SkipFirst: to}, true
	case letter == 'q' && from > 0:
		return value.Window{First: &from}, true
	case letter == 'p' && from == lastLine:
		return value.Window{Last: new(1)}, true
	case letter == 'p' && to == lastLine:
		return value.Window{SkipFirst: from - 1}, true
	case letter == 'p':
		return value.Window{SkipFirst: from - 1, First: &to}, true
	}
	return value.Window{}, false
}

// listedAwk follows NR>5, {print} and {print $2}.
func listedAwk(c *call, input, output value.Value, program string) value.Value {
	names := fedNames(c, input, "")
	separator, known := c.ValueOr("-F --field-separator", " ").Known()
	if names == nil || !known || len(separator) != 1 || separator == "t" || !c.HasOnly("-F --field-separator") || len(c.Operands) != 1 {
		return output
	}
	program = strings.Join(strings.Fields(program), "")
	if found := regexp.MustCompile(`^NR(>|>=|<|<=|==)(\d{1,9})(\{print(\$0)?;?\})?$`).FindStringSubmatch(program); found != nil {
		number, _ := strconv.Atoi(found[2])
		return names.allLines(output, within(map[string]value.Window{
			">": {SkipFirst: number}, ">=": {SkipFirst: number - 1}, "<": {First: new(number - 1)}, "<=": {First: &number},
			"==": {SkipFirst: number - 1, First: &number},
		}[found[1]]))
	}
	found := regexp.MustCompile(`^\{print(\$(\d{1,9}|NF))?;?\}$`).FindStringSubmatch(program)
	if found == nil {
		return output
	}
	return names.eachLine(output, func(line string) ([]string, bool) {
		fields := strings.Split(line, separator)
		if separator == " " {
			fields = strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
		}
		number, _ := strconv.Atoi(found[2])
		if found[2] == "NF" {
			number = len(fields)
		}
		if number > len(fields) {
			return []string{""}, true
		}
		return append([]string{line}, fields...)[number : number+1], true
	})
}
