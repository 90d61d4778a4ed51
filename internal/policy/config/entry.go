package config

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An Entry names commands by their words.
type Entry struct {
	Match   Words  `toml:"match"`
	Message string `toml:"message"`
}

// UnmarshalText reads an entry that has no message.
func (e *Entry) UnmarshalText(text []byte) error { return e.Match.UnmarshalText(text) }

// Words are one simple command, in which a star stands for any text.
type Words struct {
	Text string
	List []string
}

// UnmarshalText splits a command as the shell does.
func (w *Words) UnmarshalText(text []byte) error {
	*w = Words{Text: string(text)}
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(w.Text)) {
		if err == nil {
			var plain strings.Builder
			err = unquote(&plain, word.Parts)
			w.List = append(w.List, plain.String())
		}
		if err != nil {
			return fmt.Errorf("%q is not the words of one command: %w", text, err)
		}
	}
	if len(w.List) == 0 {
		return errors.New("an entry needs a command")
	}
	return nil
}

func unquote(plain *strings.Builder, parts []syntax.WordPart) error {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			plain.WriteString(strings.NewReplacer(`\\`, `\`, `\`, "").Replace(part.Value))
		case *syntax.SglQuoted:
			plain.WriteString(part.Value)
		case *syntax.DblQuoted:
			if err := unquote(plain, part.Parts); err != nil {
				return err
			}
		default:
			return errors.New("write a star in place of an expansion")
		}
	}
	return nil
}
