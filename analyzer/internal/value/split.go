package value

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

// Blanks is the default field separator.
const Blanks = " \t\n"

// Fields splits a word as the shell does after expansion: Splittable text at
// the separators, and "$@" at its elements. If globbing is set, Globbable text
// with a glob character becomes a pattern.
func (w Word) Fields(separators string, globbing bool) []Word {
	return w.AppendFields(nil, separators, globbing)
}

// AppendFields appends the word's Fields to a slice.
func (w Word) AppendFields(fields []Word, separators string, globbing bool) []Word {
	if !slices.ContainsFunc(w.Parts, func(p Part) bool { return p.Kind == Break || p.Flags&(Splittable|Globbable) != 0 }) {
		if len(w.Parts) == 0 {
			return fields
		}
		return append(fields, w.Plain())
	}
	s := splitter{from: w, globbing: globbing, parts: make([]Part, 0, len(w.Parts))}
	for _, part := range w.Parts {
		switch {
		case part.Kind == Break:
			s.end()
		case part.Kind == Literal && part.Flags&Splittable != 0:
			s.split(part, separators)
		case part.Kind == Hole && part.Flags&Splittable != 0 && separators == Blanks:
			s.addApart(part)
		default:
			s.add(part)
		}
	}
	s.end()
	if fields == nil {
		return s.fields
	}
	return append(fields, s.fields...)
}

// Elements yields the pieces of a word between the edges of "$@".
func (w Word) Elements() iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for rest := w.Parts; ; {
			edge := slices.IndexFunc(rest, func(p Part) bool { return p.Kind == Break })
			if edge < 0 {
				w.Parts = rest
				yield(w)
				return
			}
			w.Parts, rest = rest[:edge], rest[edge+1:]
			if !yield(w) {
				return
			}
		}
	}
}

type splitter struct {
	from     Word
	globbing bool
	fields   []Word
	parts    []Part
	started  bool
	// spaced is set while only blanks have followed the last field.
	spaced bool
}

func (s *splitter) split(part Part, separators string) {
	text := part.Text
	for text != "" {
		at := strings.IndexAny(text, separators)
		if at < 0 {
			at = len(text)
		}
		if at > 0 {
			part.Text = text[:at]
			s.add(part)
		}
		if at == len(text) {
			return
		}
		// Any other separator than a blank ends a field, even an empty one.
		isBlank := strings.IndexByte(Blanks, text[at]) >= 0
		spaced := isBlank && (s.spaced || s.started)
		s.started = s.started || (!isBlank && !s.spaced)
		s.end()
		_, size := utf8.DecodeRuneInString(text[at:])
		text, s.spaced = text[at+size:], spaced
	}
}

// addApart adds a hole, and ends the field at each side of it that is known to be a blank.
func (s *splitter) addApart(hole Part) {
	if hole.Unknown.Shape.Has(BlankFirst) {
		s.end()
	}
	if s.add(hole); hole.Unknown.Shape.Has(BlankLast) {
		s.end()
	}
}

func (s *splitter) add(part Part) {
	s.started, s.spaced = true, false
	if part.Kind == Literal {
		if s.globbing && part.Flags&Globbable != 0 && glob.HasMeta(part.Text) {
			part.Kind = Glob
		}
		part.Flags = 0
	}
	last := len(s.parts) - 1
	switch {
	case part.Text == "":
	case part.Kind == Literal && last >= 0 && s.parts[last].Kind == Literal && len(s.parts[last].Text) < maxMerged:
		s.parts[last].Text += part.Text
	default:
		s.parts = append(s.parts, part)
	}
}

// maxMerged keeps merging many small literals from costing quadratic time.
const maxMerged = 1024

func (s *splitter) end() {
	if s.started {
		s.fields = append(s.fields, Word{Parts: slices.Clip(s.parts), When: s.from.When, Trail: s.from.Trail})
	}
	s.parts, s.started = s.parts[len(s.parts):], false
}

// WithFlags returns the word with the flags set on every part.
func (w Word) WithFlags(flags PartFlags) Word {
	w.Parts = slices.Clone(w.Parts)
	for i := range w.Parts {
		w.Parts[i].Flags |= flags
	}
	return w
}

// Records splits a stream at the separators, and leaves each record whole. Empty ones are left out.
func (w Word) Records(separators string) []Word {
	records := slices.DeleteFunc(w.WithFlags(Splittable).Fields(separators, false), Word.Empty)
	for i := range records {
		records[i] = records[i].Plain()
	}
	return records
}

// Selection returns a stream that holds some of this one's lines.
func (w Word) Selection(program string, span effect.Span) Word {
	w.Parts = slices.Clone(w.Parts)
	for i, part := range w.Parts {
		if part.Kind == Hole {
			some := *part.Unknown
			some.Shape |= Some
			some.Empty = NewFault(effect.NoOutput, program, span)
			w.Parts[i].Unknown, w.Parts[i].Flags = &some, 0
		}
	}
	return w
}
