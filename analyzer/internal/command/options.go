package command

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A Given is an option as it stands on the command line.
type Given struct {
	// Name is the listed spelling, also when the line abbreviates it.
	Name   string
	Option *Option
	// Value is the argument, or the option itself when there is none.
	Value    value.Field
	HasValue bool

	// at and end bound the arguments that it takes up.
	at, end int
	// joined is set when the value is in the option's own word, and endsWord when no other option follows in that.
	joined, endsWord bool
	// followsOperand is set for an unlisted one that does not stand before all operands.
	followsOperand bool
}

// letters is a set of short options.
type letters [4]uint64

// add reports whether a letter is new.
func (l *letters) add(letter byte) bool {
	isNew := l[letter/64]&(1<<(letter%64)) == 0
	l[letter/64] |= 1 << (letter % 64)
	return isNew
}

// parse reads args into options and operands, and descends into subcommands.
func (c *Call) parse(args []value.Field) {
	c.Args = args
	c.Flags |= c.Spec.Sets
	ended := c.Spec.Style&NoOptions != 0
	wraps := c.Spec.Style&OptionsFirst != 0 && len(c.Spec.Subcommands) == 0
	for len(args) > 0 {
		if wraps && !ended && !strings.HasPrefix(asOption(args[0]).Prefix(), "-") {
			c.Operands, c.exposed = slices.Clip(args), 1 // not copied, since wrappers nest
			return
		}
		arg := args[0]
		args = args[1:]
		option := asOption(arg)
		prefix := option.Prefix()
		switch {
		case !ended && prefix == "--" && arg.Is("--"):
			ended, c.Dashes = true, len(c.Operands)
		case !ended && len(prefix) > 1 && prefix[0] == '-':
			args = c.parseOption(option, prefix, args)
		case len(c.Operands) == 0 && c.descend(arg):
			c.parse(args)
			return
		default:
			if !ended {
				c.exposed = len(c.Operands) + 1
			}
			c.Operands = append(slices.Grow(c.Operands, len(args)+1), arg)
			ended = ended || c.Spec.Style&OptionsFirst != 0
		}
	}
}

// asOption sets the option apart in a word that the shell takes for one pattern, such as --include=*.go.
// No file has such a name, so the program gets the word as it is.
func asOption(arg value.Field) value.Field {
	if len(arg.Parts) == 0 || arg.Parts[0].Kind != value.Glob || !strings.HasPrefix(arg.Parts[0].Text, "-") {
		return arg
	}
	pattern := arg.Parts[0]
	if at := strings.IndexAny(pattern.Text, `*?[(\`); at > 0 {
		name := value.Part{Text: pattern.Text[:at]}
		pattern.Text = pattern.Text[at:]
		arg.Parts = append([]value.Part{name, pattern}, arg.Parts[1:]...)
	}
	return arg
}

func (c *Call) descend(arg value.Field) bool {
	name, _ := arg.Known()
	for i := range c.Spec.Subcommands {
		if sub := &c.Spec.Subcommands[i]; wordlist.Has(sub.Names, name) {
			c.above = append(c.above, c.Spec)
			c.Spec, c.Name, c.Dashes = sub, c.Name+" "+name, -1
			return true
		}
	}
	return false
}

func (c *Call) parseOption(arg value.Field, prefix string, rest []value.Field) []value.Field {
	name, _, joined := strings.Cut(prefix, "=")
	long := prefix[1] == '-' || c.singleDash()
	given := Given{Name: name, Value: arg, at: len(c.line) - len(rest) - 1, end: len(c.line) - len(rest), endsWord: true}
	if joined {
		given.Value, given.HasValue, given.joined = arg.With(arg.Drop(len(name)+1)), true, true
	}
	if long || len(name) > 2 {
		if option, listed := c.findLong(name, long); option != nil {
			given.Name, given.Option = listed, option
			return c.take(given, rest)
		}
	}
	if long {
		c.noteUnlisted(given, arg)
		return rest
	}
	word := Given{Value: arg, at: given.at, end: given.end}
	if strings.Trim(prefix[1:], "0123456789") == "" {
		if option := c.find("-NUM"); option != nil {
			word.Name, word.Option, word.Value, word.HasValue, word.joined = "-NUM", option, arg.With(arg.Drop(1)), true, true
			return c.take(word, rest)
		}
	}
	return c.parseBundle(word, prefix, rest)
}

// maxBundle is more letters than any program has options.
const maxBundle = 64

// parseBundle reads the letters of a word, which it is given as an option without a name.
func (c *Call) parseBundle(word Given, prefix string, rest []value.Field) []value.Field {
	arg := word.Value
	for i := 1; i < len(prefix); i++ {
		given := word
		given.Name, given.endsWord = "-"+prefix[i:i+1], i == len(prefix)-1
		switch given.Option = c.find(given.Name); {
		case given.Option == nil:
			if c.unlistedLetters.add(prefix[i]) || given.endsWord {
				c.noteUnlisted(given, arg)
			}
		case given.Option.Value == 0:
			if i < maxBundle || !c.Has(given.Name) {
				c.take(given, nil)
			}
		default:
			if joined := arg.Drop(i + 1); !joined.Empty() {
				given.Value, given.HasValue, given.joined = arg.With(joined), true, true
			}
			return c.take(given, rest)
		}
	}
	return rest
}

func (c *Call) take(given Given, rest []value.Field) []value.Field {
	option, taken := given.Option, 0
	if option.Value != 0 && !option.Attached && !given.HasValue && len(rest) > 0 {
		given.Value, given.HasValue, taken = rest[0], true, 1
	}
	taken = min(taken+option.Extra, len(rest))
	given.end += taken
	c.setFlags(given, rest)
	c.Options = append(c.Options, given)
	return rest[taken:]
}

func (c *Call) noteUnlisted(given Given, arg value.Field) {
	given.followsOperand = len(c.Operands) > 0
	c.others = append(c.others, given)
	c.undoNegated(given.Name)
	if given.Name != "--help" && given.Name != "--version" && !c.takesAnyOption() && c.unlisted == nil {
		c.unlisted = &arg
	}
}

func (c *Call) takesAnyOption() bool { return c.Spec.Style&AnyOptions != 0 || c.isPartial() }

func (c *Call) isPartial() bool {
	if len(c.above) > 0 && c.above[0].Style&Partial != 0 {
		return true
	}
	return c.Spec.Style&Partial != 0
}

func (c *Call) singleDash() bool {
	style := c.Spec.Style
	for _, parent := range c.above {
		if parent.Style&OwnOptions == 0 {
			style |= parent.Style
		}
	}
	return style&SingleDash != 0
}

// tables yields the option tables in force, the innermost first.
func (c *Call) tables(yield func([]Option) bool) {
	if !yield(c.Spec.Options) {
		return
	}
	for _, parent := range slices.Backward(c.above) {
		if parent.Style&OwnOptions == 0 && !yield(parent.Options) {
			return
		}
	}
}

func (c *Call) find(name string) *Option {
	for table := range c.tables {
		for i := range table {
			if wordlist.Has(table[i].Names, name) {
				return &table[i]
			}
		}
	}
	return nil
}

// findLong also accepts an abbreviation, as long as all that it could mean is treated alike.
func (c *Call) findLong(name string, abbreviates bool) (found *Option, listed string) {
	if option := c.find(name); option != nil || !abbreviates {
		return option, name
	}
	if c.singleDash() {
		if single := strings.TrimPrefix(name, "-"); strings.HasPrefix(single, "-") {
			return c.find(single), single
		}
		return nil, name
	}
	if name == "--help" || name == "--version" || len(name) < len("--x") {
		return nil, name
	}
	for table := range c.tables {
		for i := range table {
			for candidate := range strings.SplitSeq(table[i].Names, " ") {
				if !c.abbreviates(name, candidate, &table[i]) {
					continue
				}
				if found != nil && found != &table[i] {
					return nil, name
				}
				found, listed = &table[i], candidate
			}
		}
	}
	return found, listed
}

// abbreviates takes care not to read an unlisted --cache as --cache-location, which would swallow the next word.
func (c *Call) abbreviates(name, candidate string, option *Option) bool {
	rest, ok := strings.CutPrefix(candidate, name)
	if option.Sets&Informs != 0 { // or an unlisted --pcre2 would pass for --pcre2-version, and hide the whole call
		return false
	}
	return ok && !c.isPartial() && (c.Spec.Style&AnyOptions == 0 || option.Value == 0 || !strings.HasPrefix(rest, "-"))
}

// AllOptions yields the listed options and then the others. One without a value comes with the
// word after it, which may be its value all the same, unless there is none or that starts with a dash.
func (c *Call) AllOptions(yield func(given Given, next *value.Field) bool) {
	for _, givens := range [...][]Given{c.Options, c.others} {
		for _, given := range givens {
			var next *value.Field
			if given.endsWord && !given.HasValue && given.end < len(c.line) && !strings.HasPrefix(asOption(c.line[given.end]).Prefix(), "-") {
				next = &c.line[given.end]
			}
			if !yield(given, next) {
				return
			}
		}
	}
}
