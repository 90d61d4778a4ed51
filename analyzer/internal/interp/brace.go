package interp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// maxBraces bounds the braces in one word, since splitting them recurses.
const maxBraces = 1000

// expandBraces returns the words that brace expansion makes of one; nil if it has no brace.
func (in *interp) expandBraces(word *syntax.Word) [][]syntax.WordPart {
	opening := 0
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opening += strings.Count(lit.Value, "{")
		}
	}
	if opening == 0 {
		return nil
	}
	if opening > maxBraces {
		in.stop(fmt.Sprintf("a word has more than %d braces", maxBraces))
	}
	split := *word // the tree is shared, and SplitBraces changes its argument
	syntax.SplitBraces(&split)
	return in.braceProduct(split.Parts)
}

func (in *interp) braceProduct(parts []syntax.WordPart) [][]syntax.WordPart {
	in.enter()
	defer in.leave()
	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		endings := [][]syntax.WordPart{{part}}
		if brace, ok := part.(*syntax.BraceExp); ok {
			endings = in.braceElements(brace)
		}
		if len(words)*len(endings) > maxFields {
			in.stop(fmt.Sprintf("a brace expansion yields more than %d words", maxFields))
		}
		in.spend(len(words) * len(endings) * (1 + len(words[0])/4))
		longer := make([][]syntax.WordPart, 0, len(words)*len(endings))
		for _, word := range words {
			for _, ending := range endings {
				longer = append(longer, joinLiterals(word, ending))
			}
		}
		words = longer
	}
	return words
}

// joinLiterals joins text as if it had been written so: a tilde stays with its slash, and {$a,b}c expands $ac.
func joinLiterals(start, ending []syntax.WordPart) []syntax.WordPart {
	if len(start) > 0 && len(ending) > 0 {
		left, leftIsLit := start[len(start)-1].(*syntax.Lit)
		right, rightIsLit := ending[0].(*syntax.Lit)
		if leftIsLit && rightIsLit {
			return slices.Concat(start[:len(start)-1], []syntax.WordPart{&syntax.Lit{Value: left.Value + right.Value}}, ending[1:])
		}
		if param, ok := start[len(start)-1].(*syntax.ParamExp); ok && rightIsLit && param.Short && syntax.ValidName(param.Param.Value) {
			rest := strings.TrimLeftFunc(right.Value, func(r rune) bool { return syntax.ValidName("_" + string(r)) })
			longer, name := *param, *param.Param
			name.Value += right.Value[:len(right.Value)-len(rest)]
			longer.Param = &name
			return slices.Concat(start[:len(start)-1], []syntax.WordPart{&longer, &syntax.Lit{Value: rest}}, ending[1:])
		}
	}
	return slices.Concat(start, ending)
}

func (in *interp) braceElements(brace *syntax.BraceExp) [][]syntax.WordPart {
	var elements [][]syntax.WordPart
	if !brace.Sequence {
		for _, elem := range brace.Elems {
			elements = append(elements, in.braceProduct(elem.Parts)...)
		}
		return elements
	}
	for _, text := range in.sequence(brace) {
		elements = append(elements, []syntax.WordPart{&syntax.Lit{Value: text}})
	}
	return elements
}

// sequence spells {from..to..step}. A long run of numbers is one unknown number.
func (in *interp) sequence(brace *syntax.BraceExp) []string {
	first, last := brace.Elems[0].Lit(), brace.Elems[1].Lit()
	from, err := strconv.Atoi(first)
	to, _ := strconv.Atoi(last)
	letters := err != nil
	if letters {
		from, to = int(first[0]), int(last[0])
	}
	step := 1
	if len(brace.Elems) > 2 {
		given, _ := strconv.Atoi(brace.Elems[2].Lit())
		step = max(1, given, -given)
	}
	distance := max(from, to) - min(from, to)
	if !letters && (distance < 0 || distance/step >= in.mostUnrolled()) {
		number := &value.Unknown{Name: "{" + first + ".." + last + "}", Shape: value.Numeric | value.Several}
		return []string{in.encode(number.Word())}
	}
	if to < from {
		step = -step
	}
	width := 0
	if strings.HasPrefix(first, "0") || strings.HasPrefix(last, "0") {
		width = max(len(first), len(last))
	}
	texts := make([]string, distance/max(step, -step)+1)
	for i := range texts {
		if letters {
			texts[i] = string(rune(from + i*step))
		} else {
			texts[i] = fmt.Sprintf("%0*d", width, from+i*step)
		}
	}
	return texts
}
