package text

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer/internal/secret"
)

// A sedCommand is one of the few that are followed through the lines of a secret file: s, p, d, q and a block.
type sedCommand struct {
	from, to sedAddress
	negated  bool
	letter   byte
	// inRange is set between the two addresses.
	inRange bool
	block   []*sedCommand

	pattern     *regexp.Regexp
	with        []secret.Piece
	all, prints bool
}

// A sedAddress is a line's number, or a pattern. The zero address is none.
type sedAddress struct {
	number  int
	pattern *regexp.Regexp
}

const lastLine = -1

// A sedRun works out what a script prints of a secret file.
type sedRun struct {
	sedReader
	flavor flavor
	// failed is set at anything that is not followed, and byPlace where the order of the lines matters.
	failed, byPlace bool
	// inexact is set at what is followed closely enough for a secret, but not for a name.
	inexact bool

	line          secret.Line
	number, last  int
	printed       []secret.Line
	dropped, ends bool
}

func sedFilter(c *call, script string, file secret.File) (secret.File, bool) {
	r := &sedRun{sedReader: sedReader{text: script}, last: len(file.Lines)}
	if c.Has("-E -r --regexp-extended") {
		r.flavor = extended
	}
	if len(script) > maxPattern || c.Has("-z --null-data") {
		return file, false
	}
	commands := r.commands()
	if r.failed || r.at < len(r.text) || r.byPlace && file.Loose {
		return file, false
	}
	return file.Each(func(i int, line secret.Line) []secret.Line {
		if r.ends {
			return nil
		}
		r.line, r.number, r.printed, r.dropped = line, i+1, nil, false
		if r.apply(commands); !r.dropped && !c.Has("-n --quiet --silent") {
			return append(r.printed, r.line)
		}
		return r.printed
	}), true
}

// commands reads up to the end of the script or of a block.
func (r *sedRun) commands() (commands []*sedCommand) {
	for r.skip(" \t\n;"); r.at < len(r.text) && !r.failed && r.text[r.at] != '}'; r.skip(" \t\n;") {
		command := &sedCommand{from: r.oneAddress()}
		if r.takes(",") {
			command.to, r.byPlace = r.oneAddress(), true
			r.failed = r.failed || command.to == sedAddress{}
		}
		command.negated = r.takes("!")
		r.skip(" ")
		switch command.letter = r.next(); command.letter {
		case '{':
			command.block = r.commands()
			r.failed = !r.takes("}") || r.failed
		case 's':
			r.replacement(command)
		case 'q':
			r.byPlace = true
		case 'p', 'd':
		default:
			r.failed = true
		}
		commands = append(commands, command)
	}
	return commands
}

func (r *sedRun) takes(text string) bool {
	r.skip(" ")
	found := strings.HasPrefix(r.text[r.at:], text)
	if found {
		r.at += len(text)
	}
	return found
}

func (r *sedRun) oneAddress() sedAddress {
	switch {
	case r.takes("$"):
		r.byPlace = true
		return sedAddress{number: lastLine}
	case r.takes("/"):
		start, end := r.delimited('/', true)
		return sedAddress{pattern: r.compiled(r.text[start:end], '/', r.takes("I"))}
	}
	start := r.at
	r.skip("0123456789")
	number, _ := strconv.Atoi(r.text[start:r.at])
	r.byPlace, r.failed = r.byPlace || number > 0, r.failed || number == 0 && r.at > start
	return sedAddress{number: number}
}

func (r *sedRun) compiled(text string, delimiter byte, ignoresCase bool) *regexp.Regexp {
	pattern := compile(translate(text, r.flavor), r.flavor, ignoresCase)
	r.failed = r.failed || pattern == nil || text == "" || delimiter == '|' && strings.Contains(text, `\|`)
	r.inexact = r.inexact || !isExact(text, r.flavor) || strings.Contains(text, `\`+string(delimiter)) && delimiter != '/'
	return pattern
}

func (r *sedRun) replacement(command *sedCommand) {
	delimiter := r.next()
	start, end := r.delimited(delimiter, true)
	pattern := r.text[start:end]
	start, end = r.delimited(delimiter, false)
	command.with = replacementPieces(r.text[start:end])
	for at := start; at < end; at++ {
		if r.text[at] == '\\' {
			at++
			r.inexact = r.inexact || at == end || r.text[at] == '\n' || unicode.IsLetter(rune(r.text[at])) // as in \n and \U
		}
	}
	start = r.at
	r.skip("gpiI")
	flags := r.text[start:r.at]
	command.all, command.prints = strings.Contains(flags, "g"), strings.Contains(flags, "p")
	command.pattern = r.compiled(pattern, delimiter, strings.ContainsAny(flags, "iI"))
	r.failed = r.failed || r.at < len(r.text) && strings.IndexByte(" \n;}", r.text[r.at]) < 0
}

func replacementPieces(text string) (pieces []secret.Piece) {
	for at := 0; at < len(text); at++ {
		piece := secret.Piece{Text: text[at : at+1]}
		if text[at] == '&' {
			piece.Text = ""
		} else if text[at] == '\\' && at+1 < len(text) {
			at++
			piece.Text = text[at : at+1]
			if group, err := strconv.Atoi(piece.Text); err == nil {
				piece = secret.Piece{Group: group}
			}
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

func (r *sedRun) isAt(address sedAddress) bool {
	if address.pattern != nil {
		return r.line.Matches(address.pattern)
	}
	return address.number == 0 || address.number == r.number || address.number == lastLine && r.number == r.last
}

func (r *sedRun) selects(command *sedCommand) bool {
	if command.inRange {
		command.inRange = !r.isAt(command.to)
		return true
	}
	starts := r.isAt(command.from)
	command.inRange = starts && (command.to.pattern != nil || command.to.number == lastLine || command.to.number > r.number)
	return starts
}

func (r *sedRun) apply(commands []*sedCommand) {
	for _, command := range commands {
		if r.dropped || r.ends || r.selects(command) == command.negated {
			continue
		}
		switch command.letter {
		case '{':
			r.apply(command.block)
		case 's':
			matches := r.line.Matches(command.pattern)
			if r.line = r.line.Replace(command.pattern, command.with, command.all); matches && command.prints {
				r.printed = append(r.printed, r.line)
			}
		case 'p':
			r.printed = append(r.printed, r.line)
		case 'd':
			r.dropped = true
		case 'q':
			r.ends = true
		}
	}
}
