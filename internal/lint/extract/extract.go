// Package extract finds the shell code in files of other kinds, and where each byte of it stands there.
package extract

import (
	"fmt"
	"iter"
	"strings"
)

// A Reader finds the snippets of one kind of file.
type Reader func(text string, found *collection) error

// Variables and shared lines are repeated in each snippet, so a small file can stand for any amount of code.
const (
	maxSnippets = 20_000
	maxCode     = 4 << 20
)

var errTooMuch = fmt.Errorf("holds more than %d pieces or %d MiB of shell code", maxSnippets, maxCode>>20)

// A collection is the snippets of one file.
type collection struct {
	// path is the file's, for a reader that follows what it includes.
	path     string
	snippets []Snippet
	size     int
	// seen has the runs that are among the snippets, and repeated is the size of those that were left out.
	seen     map[sameRun]bool
	repeated int
}

func (c *collection) add(s Snippet) {
	c.snippets = append(c.snippets, s)
	c.size += len(s.Text)
}

// isFull tells a reader to stop.
func (c *collection) isFull() bool {
	return len(c.snippets) > maxSnippets || c.size > maxCode || c.repeated > 8*maxCode
}

// Snippets returns those of a file's text.
func (read Reader) Snippets(path, text string) ([]Snippet, error) {
	found := collection{path: path, seen: map[sameRun]bool{}}
	switch err := read(text, &found); {
	case err != nil:
		return nil, err
	case found.isFull():
		return nil, errTooMuch
	default:
		return found.snippets, nil
	}
}

// An invalidError says that a file is not in the format that its name stands for.
type invalidError struct{ format, cause string }

func (e invalidError) Error() string { return "not valid " + e.format + ": " + e.cause }

// lines yields each line without its ending, with its offset.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		ending := "\n"
		if !strings.Contains(text, ending) {
			ending = "\r"
		}
		for offset := len(text) - len(strings.TrimPrefix(text, "\uFEFF")); offset < len(text); {
			line, _, _ := strings.Cut(text[offset:], ending)
			if !yield(offset, strings.TrimSuffix(line, "\r")) {
				return
			}
			offset += len(line) + 1
		}
	}
}
