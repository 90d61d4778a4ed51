// Package mask hides the secrets in a command before it is stored or shown.
// It uses no regular expression, since compiling one would slow every hook call.
package mask

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Hidden takes a secret's place. It is one plain word to the shell, so a masked command can still be judged.
const Hidden = "MASKED"

// Text returns text without what looks like a key, token or password.
func Text(text string) string { return without(text, secretsIn(text), effect.Span{End: len(text)}) }

// A Command is shell source whose secrets have been found. It masks a piece of itself, or a message about itself,
// where the words that gave a secret away may be missing.
type Command struct {
	source string
	// secrets are sorted by their start, and scanned is how far the source was searched for them by its looks.
	secrets []effect.Span
	scanned int
	// values are the secrets that are long enough to be looked for in other places.
	values []string
}

// Read finds the secrets of a command: the passwords that its parsed calls are given, in whatever spelling and also through
// a variable, and what looks like one in its first so many bytes.
func Read(source string, calls []effect.Call, most int) *Command {
	// A secret that starts within the limit can show what it is only further on, as the password of a URL does.
	const margin = 1 << 10
	c := &Command{source: source, scanned: min(len(source), most+margin)}
	c.secrets = secretsIn(source[:c.scanned])
	for i := range calls {
		for _, password := range calls[i].Passwords {
			c.addPassword(password)
		}
	}
	slices.SortFunc(c.secrets, func(a, b effect.Span) int { return a.Start - b.Start })
	for _, span := range c.secrets {
		c.addValue(source[span.Start:span.End])
	}
	return c
}

func (c *Command) addPassword(password effect.Word) {
	span := password.Span
	if password.Text == "" || span.End > len(c.source) {
		return
	}
	if at := strings.LastIndex(c.source[span.Start:span.End], password.Text); at >= 0 {
		c.secrets = append(c.secrets, effect.Span{Start: span.Start + at, End: span.Start + at + len(password.Text)})
		return
	}
	if !c.addValue(password.Text) {
		return
	}
	for done := 0; ; {
		at := strings.Index(c.source[done:], password.Text)
		if at < 0 {
			return
		}
		done += at + len(password.Text)
		c.secrets = append(c.secrets, effect.Span{Start: done - len(password.Text), End: done})
	}
}

func (c *Command) addValue(value string) bool {
	// A shorter text could as well be a word of the command.
	const shortest, most = 6, 64
	isNew := len(value) >= shortest && len(c.values) < most && !slices.Contains(c.values, value)
	if isNew {
		c.values = append(c.values, value)
	}
	return isNew
}

// Part returns a span of the source without its secrets.
func (c *Command) Part(span effect.Span) string {
	span.End = min(span.End, len(c.source))
	span.Start = min(span.Start, span.End)
	part := without(c.source, c.secrets, span)
	if span.End > c.scanned {
		return Text(part)
	}
	return part
}

// Message returns a text about the command without the command's secrets, or any of its own.
func (c *Command) Message(text string) string {
	secrets := secretsIn(text)
	for _, value := range c.values {
		for done := 0; strings.Contains(text[done:], value); {
			done += strings.Index(text[done:], value) + len(value)
			secrets = append(secrets, effect.Span{Start: done - len(value), End: done})
		}
	}
	slices.SortFunc(secrets, func(a, b effect.Span) int { return a.Start - b.Start })
	return without(text, secrets, effect.Span{End: len(text)})
}

// without returns a part of text with Hidden for each of some sorted spans, which may overlap.
func without(text string, secrets []effect.Span, part effect.Span) string {
	var masked strings.Builder
	done := part.Start
	for _, span := range secrets {
		if span.End <= done || span.Start >= part.End {
			continue
		}
		if span.Start > done || masked.Len() == 0 {
			masked.WriteString(text[done:max(done, span.Start)] + Hidden)
		}
		done = min(span.End, part.End)
	}
	if masked.Len() == 0 {
		return text[done:part.End]
	}
	return masked.String() + text[done:part.End]
}
