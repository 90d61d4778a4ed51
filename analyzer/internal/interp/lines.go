package interp

import (
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// choices are the lists of fields that one word can expand to.
type choices [][]value.Field

// commandLines returns the argument lists that words can expand to: all of
// them if they are few, and otherwise enough to try each word's every choice.
func (in *interp) commandLines(words []*syntax.Word) [][]value.Field {
	first := make([]value.Field, 0, len(words))
	var all []choices
	combinations, widest := 1, 1
	for _, word := range words {
		if text, ok := in.plainText(word); ok && all == nil {
			in.spend(1)
			first = append(first, value.Field{Word: value.Text(text), Span: in.span(word)})
			continue
		}
		for c := range in.wordChoices(word) {
			if len(c) == 1 && all == nil {
				first = append(first, c[0]...)
				continue
			}
			all = append(all, c)
			combinations = min(combinations*len(c), value.MaxAlternatives+1)
			widest = max(widest, len(c))
		}
	}
	if all == nil {
		return [][]value.Field{first}
	}
	exhaustive := combinations <= value.MaxAlternatives
	if !exhaustive {
		combinations = widest
	}
	lines := make([][]value.Field, combinations)
	for n := range lines {
		line := append(make([]value.Field, 0, len(first)+len(all)), first...)
		digits := n
		for _, c := range all {
			line = append(line, c[digits%len(c)]...)
			if exhaustive {
				digits /= len(c)
			}
		}
		in.spend(len(line))
		lines[n] = line
	}
	return lines
}

// plainText returns a word that needs no expansion.
func (in *interp) plainText(word *syntax.Word) (string, bool) {
	if len(word.Parts) != 1 || len(in.holes) > 0 {
		return "", false
	}
	lit, ok := word.Parts[0].(*syntax.Lit)
	if !ok || strings.ContainsAny(lit.Value, `\*?[{~`) {
		return "", false
	}
	return lit.Value, true
}

// wordChoices expands a word fully. Brace expansion can make several of it.
func (in *interp) wordChoices(word *syntax.Word) iter.Seq[choices] {
	return func(yield func(choices) bool) {
		span := in.span(word)
		spellings := in.expandBraces(word)
		if spellings == nil {
			spellings = [][]syntax.WordPart{word.Parts}
		}
		for _, parts := range spellings {
			if !yield(in.split(in.parts(parts, unquoted), span)) {
				return
			}
		}
	}
}

// split returns the fields of each alternative.
func (in *interp) split(v value.Value, span effect.Span) choices {
	hedged := plainCount(v) > 1
	separators, globbing := in.separators(), in.st.opts&noglob == 0
	c, fields := make(choices, len(v)), make([]value.Field, 0, len(v))
	for i, alternative := range v {
		first := len(fields)
		for element := range alternative.Elements() {
			var room [2]value.Word
			words := element.AppendFields(room[:0], separators, globbing)
			in.spend(3 * len(words))
			cut := len(words) > 1 && isOnePath(element, words)
			for _, w := range words {
				if cut {
					w = w.Via(effect.CutApart, value.Abbreviate(element.String()), span)
				}
				fields = append(fields, value.Field{Word: w, Span: span, Hedged: hedged})
			}
		}
		c[i] = slices.Clip(fields[first:])
	}
	return c
}

func (in *interp) separators() string {
	if _, assigned := in.names.Find("IFS"); !assigned {
		return value.Blanks
	}
	if v := in.lookup("IFS"); len(v.elems) > 0 {
		if separators, known := v.first().Known(); known {
			return separators
		}
	}
	return value.Blanks
}

// isOnePath reports whether split text reads as an absolute path with a space in it, not as a list.
func isOnePath(whole value.Word, pieces []value.Word) bool {
	for _, part := range whole.Parts {
		if strings.ContainsAny(part.Text, "\n\t") {
			return false
		}
	}
	if !strings.HasPrefix(pieces[0].Spelled().Prefix(), "/") || pieces[0].HasGlob() {
		return false
	}
	for _, piece := range pieces[1:] {
		if prefix := piece.Prefix(); prefix == "" || strings.ContainsAny(prefix[:1], "/-.") {
			return false
		}
	}
	return true
}
