package interp

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/escape"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

func (in *interp) echo(args []value.Field) {
	if !in.outputMatters(args) {
		return
	}
	ending, escapes := "\n", in.dialect == parse.POSIX
	for len(args) > 0 {
		letters, isOption := strings.CutPrefix(args[0].String(), "-")
		if !isOption || letters == "" || strings.Trim(letters, "neE") != "" {
			break
		}
		if strings.Contains(letters, "n") {
			ending = ""
		}
		escapes, args = escapes || strings.Contains(letters, "e"), args[1:]
	}
	words := make([]value.Word, 0, 2*len(args)+1)
	for i, arg := range args {
		if i > 0 {
			words = append(words, value.Text(" "))
		}
		words = append(words, printed(arg))
	}
	line := value.Concat(append(words, value.Text(ending))...).Plain()
	if escapes {
		line = mapLiterals(line, escape.DecodeEcho)
	}
	in.print(value.Value{line})
}

// outputMatters reports whether printing the fields could lead to any effect.
func (in *interp) outputMatters(args []value.Field) bool {
	if kind := in.streams.stdout.kind; kind != terminal {
		return kind != discarded
	}
	return slices.ContainsFunc(args, func(arg value.Field) bool {
		return in.shownBy(value.Value{arg.Word}).Origin.Has(effect.FromSecret)
	})
}

// printed returns the text that a field puts into a stream.
func printed(field value.Field) value.Word {
	if field.HasGlob() {
		return value.FileNames(field.Plain(), field.Span, 0)
	}
	return field.Word
}

func mapLiterals(word value.Word, change func(string) string) value.Word {
	word.Parts = append([]value.Part(nil), word.Parts...)
	for i, part := range word.Parts {
		if part.Kind == value.Literal {
			word.Parts[i].Text = change(part.Text)
		}
	}
	return word
}

// quotedForShell returns a word as %q spells it.
func quotedForShell(word value.Word) value.Word {
	word = mapLiterals(word, func(text string) string { return strings.ReplaceAll(text, "'", `'\''`) })
	return value.Concat(value.Text("'"), word.WithFlags(value.Vetted), value.Text("'")).Plain()
}

func (in *interp) printf(args []value.Field) {
	var target *value.Field
	if len(args) > 2 && args[0].Is("-v") {
		target, args = &args[1], args[2:]
	}
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	if len(args) == 0 || (target == nil && !in.outputMatters(args)) {
		return
	}
	output := value.Value{in.format(args[0].Word, args[1:])}
	if target == nil {
		in.print(output)
	} else {
		in.setNamed(*target, output, in.command)
	}
}

func (in *interp) format(format value.Word, args []value.Field) value.Word {
	var pieces []value.Word
	verbs := strings.Count(format.String(), "%")
	for {
		remaining := len(args)
		in.spend(2 * verbs)
		for _, part := range format.Parts {
			if part.Kind == value.Hole {
				pieces = append(pieces, value.Word{Parts: []value.Part{part}})
			} else {
				pieces, args = appendFormatted(pieces, part.Text, args)
			}
		}
		in.spend(1 + format.Size()/8)
		if len(args) == 0 || len(args) == remaining {
			return value.Concat(pieces...).Plain()
		}
	}
}

func appendFormatted(pieces []value.Word, format string, args []value.Field) ([]value.Word, []value.Field) {
	for {
		plain, rest, found := strings.Cut(format, "%")
		pieces = append(pieces, value.Text(escape.Decode(plain)))
		verbAt := len(rest) - len(strings.TrimLeft(rest, "0123456789-+ #.*'"))
		if !found || verbAt == len(rest) {
			return pieces, args
		}
		flags, verb := rest[:verbAt], rest[verbAt]
		format = rest[verbAt+1:]
		if verb == '%' {
			pieces = append(pieces, value.Text("%"))
			continue
		}
		args = args[min(strings.Count(flags, "*"), len(args)):]
		var arg value.Word
		if len(args) > 0 {
			arg, args = printed(args[0]), args[1:]
		}
		pieces = append(pieces, formatted(arg, verb, flags != ""))
	}
}

func formatted(arg value.Word, verb byte, adjusted bool) value.Word {
	_, known := arg.Known()
	switch {
	case verb == 'q':
		return quotedForShell(arg)
	case verb == 's' && !adjusted, verb == 'd' && !adjusted && known:
		return arg
	case verb == 'b' && !adjusted:
		return mapLiterals(arg, escape.DecodeEcho)
	case verb == 'd' || verb == 'i' || verb == 'u':
		return arg.Derive(value.Numeric)
	default:
		return arg.Derive(0)
	}
}

// noteText marks the backticks in printed text, where they are as often Markdown as code.
func (in *interp) noteText(args []value.Field) {
	for _, arg := range args {
		if in.substituted != nil && strings.Contains(in.textOf(arg.Span), "`") {
			in.noteProse(arg, "text")
		}
	}
}

// mayBeRefused reports whether printf can fail on its arguments: it takes any text only for %s, %b, %q and %c.
func mayBeRefused(args []value.Field) bool {
	if len(args) == 0 {
		return true
	}
	format, known := args[0].Known()
	if !known || strings.HasPrefix(format, "-") {
		return true
	}
	for {
		_, rest, found := strings.Cut(format, "%")
		if !found {
			return false
		}
		if rest = strings.TrimLeft(rest, "0123456789-."); rest == "" || !strings.ContainsAny(rest[:1], "sbqc%") {
			return true
		}
		format = rest[1:]
	}
}
