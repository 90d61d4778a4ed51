package interp

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// choices are the lists of fields that one word can expand to.
type choices [][]value.Field

// A commandLine is one list of fields that words can expand to. The guard is the line's: its fields have none.
type commandLine struct {
	fields []value.Field
	guard  *value.Guard
}

// mostLines is how many alternatives of a value, or of a command, are tried one by one.
func (in *interp) mostLines() int {
	if in.config.Approximate {
		return value.MaxAlternatives
	}
	return value.MaxAlternatives * value.MaxAlternatives
}

// maxApproximateFolds is how deep the folds may nest that an approximate walk opens.
const maxApproximateFolds = 2

// unfold brings back the alternatives that joins have folded together.
func (in *interp) unfold(v value.Value) value.Value {
	if depth := v.FoldDepth(); depth == 0 || in.isCostly() || (in.config.Approximate && depth > maxApproximateFolds) {
		return v
	}
	unfolded := v.Unfold(in.mostLines(), in.spend)
	if len(unfolded.Words) == 0 {
		return v // its guards contradict each other, so no run gets here
	}
	if unfolded.Sampled {
		in.assume(combinationsSampled)
	}
	return in.st.refine(unfolded.Words)
}

// unfoldWorkingDir brings back the folders that a command may run in. A long run of
// unchecked cd commands would open and fold them again and again, so deep folds stay.
func (in *interp) unfoldWorkingDir() {
	const deepest = 16
	switch depth := in.st.cwd.FoldDepth(); {
	case depth > deepest:
		in.assume(valueWidened)
	case depth > 0:
		cwd := in.unfold(in.st.cwd)
		in.edit().cwd = cwd
	}
}

// commandLines returns the argument lists that words can expand to: all
// that are possible if they are few, and otherwise a sample.
func (in *interp) commandLines(words []*syntax.Word) []commandLine {
	first := make([]value.Field, 0, min(len(words), maxArguments))
	var open [][]commandLine
	for _, word := range words {
		if max(len(words), len(first)) > maxArguments {
			in.stop(fmt.Sprintf("a command has more than %d words", maxArguments))
		}
		if text, ok := in.plainText(word); ok && open == nil {
			in.spend(1)
			first = append(first, value.Field{Word: value.Text(text), Span: in.span(word)})
			continue
		}
		for lines := range in.wordLines(word) {
			switch last := len(open) - 1; {
			case len(lines) == 1 && open == nil:
				first = append(first, lines[0].fields...)
			case len(lines) == 1 && len(open[last]) == 1:
				open[last][0].fields = append(open[last][0].fields, lines[0].fields...)
			default:
				open = append(open, lines)
			}
		}
	}
	if open == nil {
		return []commandLine{{fields: first}}
	}
	if lines := in.combinations(first, open); lines != nil {
		return lines
	}
	in.assume(combinationsSampled)
	return in.sampleLines(first, open)
}

// combinations returns every line that takes one alternative of each word; nil if there are too many.
func (in *interp) combinations(first []value.Field, words [][]commandLine) []commandLine {
	lines := []commandLine{{fields: first}}
	for _, word := range words {
		longer := make([]commandLine, 0, min(len(lines)*len(word), in.mostLines()))
		for _, next := range word {
			for _, line := range lines {
				if line.guard = line.guard.And(next.guard); !in.st.allows(line.guard) {
					continue
				}
				if len(longer) > max(in.mostLines(), len(word))-1 {
					return nil
				}
				line.fields = slices.Concat(line.fields, next.fields)
				in.spend(1 + len(line.fields)/2)
				longer = append(longer, line)
			}
		}
		if lines = longer; len(lines) == 0 {
			return nil
		}
	}
	return lines
}

// sampleLines returns lines that try every alternative of every word. Unless the walk is approximate, each is
// tried with as few other fields as possible, where no dry-run flag can hide it, and with as many.
// The lines do not cover every run, so they have no guards.
func (in *interp) sampleLines(first []value.Field, words [][]commandLine) []commandLine {
	var lines []commandLine
	// add takes a given alternative of one word, and of each other the first that fits, from where start says.
	add := func(fixed, alternative int, start func(word []commandLine) int) {
		fields, guard := slices.Clone(first), words[fixed][alternative].guard
		for i, word := range words {
			chosen := word[alternative%len(word)]
			for n, from := 0, start(word); i != fixed && n < len(word); n++ {
				if chosen = word[(from+n)%len(word)]; guard.Allows(chosen.guard) {
					break
				}
			}
			fields, guard = append(fields, chosen.fields...), guard.And(chosen.guard)
		}
		in.spend(len(fields) + len(words))
		lines = append(lines, commandLine{fields: fields})
	}
	widest := 0
	for i, word := range words {
		if len(word) > len(words[widest]) {
			widest = i
		}
	}
	for n := range words[widest] {
		add(widest, n, func([]commandLine) int { return n })
	}
	for i, word := range words {
		for n := 0; n < len(word) && len(word) > 1 && !in.config.Approximate && len(lines) < 4*in.mostLines(); n++ {
			add(i, n, func(word []commandLine) int { return extremeLine(word, -1) })
			add(i, n, func(word []commandLine) int { return extremeLine(word, 1) })
		}
	}
	return lines
}

// extremeLine returns the index of the line with the most fields, or with the fewest if sign is negative.
func extremeLine(lines []commandLine, sign int) int {
	best := 0
	for i, line := range lines {
		if sign*len(line.fields) > sign*len(lines[best].fields) {
			best = i
		}
	}
	return best
}

// eachLine runs every line on the paths where its guard holds, and joins the outcomes.
func (in *interp) eachLine(lines []commandLine, run func([]value.Field) outcome) outcome {
	if len(lines) == 1 {
		return run(lines[0].fields)
	}
	var result outcome
	start := in.st
	for _, line := range lines {
		entry := cmp.Or(in.learn(start, line.guard), start)
		in.st = entry
		ended := run(line.fields)
		if !ended.certain && cmp.Or(ended.ok, entry) == entry && cmp.Or(ended.fail, entry) == entry && (ended.ok != nil || ended.fail != nil) {
			// Nothing has changed that the guard could be tied to.
			ended = ended.each(func(*state) *state { return start })
		}
		result = in.joinOutcomes(result, ended)
	}
	return result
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

// wordChoices is wordLines without the guards.
func (in *interp) wordChoices(word *syntax.Word) iter.Seq[choices] {
	return func(yield func(choices) bool) {
		for lines := range in.wordLines(word) {
			c := make(choices, len(lines))
			for i, line := range lines {
				c[i] = line.fields
			}
			if !yield(c) {
				return
			}
		}
	}
}

// wordLines expands a word fully. Brace expansion can make several of it.
func (in *interp) wordLines(word *syntax.Word) iter.Seq[[]commandLine] {
	return func(yield func([]commandLine) bool) {
		span := in.span(word)
		spellings := in.expandBraces(word)
		if spellings == nil {
			spellings = [][]syntax.WordPart{word.Parts}
		}
		for _, parts := range spellings {
			if !yield(in.split(in.unfold(in.parts(parts, unquoted)), span)) {
				return
			}
		}
	}
}

// split returns the fields of each alternative.
func (in *interp) split(v value.Value, span effect.Span) []commandLine {
	hedged := plainCount(v) > 1
	separators, globbing := in.separators(), in.st.opts&noglob == 0
	c, fields := make([]commandLine, len(v)), make([]value.Field, 0, len(v))
	for i, alternative := range v {
		first := len(fields)
		alternative.Guard = nil
		for element := range alternative.Elements() {
			var room [2]value.Word
			words := element.AppendFields(room[:0], separators, globbing)
			in.spend(3 * len(words))
			cut := len(words) > 1 && isOnePath(element, words)
			for _, w := range words {
				if cut {
					w = w.Via(effect.CutApart, value.Abbreviate(element.String()), span)
				}
				if field := (value.Field{Word: w, Span: span, Hedged: hedged}); !in.vanishes(field) {
					fields = append(fields, field)
				}
			}
		}
		c[i] = commandLine{slices.Clip(fields[first:]), v.GuardOf(i)}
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
		in.assumed |= defaultSeparators.set()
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

// maxArguments bounds the words of one command, which take half a kilobyte each. Linux starts no program with many more.
const maxArguments = 250_000
