package interp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// maxMatched is the longest text that a pattern is tried against at every position.
const maxMatched = 256

// A reshaping is an operator with its operands, applied to one unknown.
type reshaping struct {
	of       *value.Unknown
	spelling string
}

// operateOnce gives one unknown for every ${f%.c} of the same f, so that they name the same file.
func (in *interp) operateOnce(param *syntax.ParamExp, v value.Value, mode quoting) value.Value {
	trims := param.Exp != nil && param.Exp.Op >= syntax.RemSmallSuffix && param.Exp.Op <= syntax.RemLargePrefix
	sole := v[0].Sole()
	if len(v) > 1 || sole == nil || (!trims && param.Repl == nil) {
		return in.operate(param, v, mode)
	}
	key := reshaping{sole.Unknown, in.text.tree.Source(param)}
	if strings.ContainsAny(key.spelling[1:], "$`") {
		return in.operate(param, v, mode)
	}
	if in.reshaped[key] == nil {
		if in.reshaped == nil {
			in.reshaped = map[reshaping]value.Value{}
		}
		in.reshaped[key] = in.operate(param, v, mode)
	}
	return in.st.refine(in.reshaped[key])
}

// operate applies an expansion's operator to a value.
func (in *interp) operate(param *syntax.ParamExp, v value.Value, mode quoting) value.Value {
	switch {
	case param.Length || param.Width:
		return in.length(param, v)
	case param.Slice != nil:
		return in.substring(param.Slice, v)
	case param.Repl != nil:
		return in.replace(param.Repl, v)
	case param.Exp == nil:
		return v
	}
	switch op := param.Exp.Op; op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		return in.withDefault(param, v, mode)
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return in.alternate(param, v, mode)
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return in.required(param, v)
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		pattern, known := in.pattern(param.Exp.Word)
		return v.Map(func(word value.Word) value.Word {
			trimmed := in.trim(word, op, pattern, known)
			if !known || !holdsListing(word) {
				return trimmed
			}
			return trimmed.RenamedFrom(word, op.String()+pattern, func(text string) (string, bool) { return in.trimText(text, op, pattern) })
		})
	case syntax.UpperFirst, syntax.UpperAll, syntax.LowerFirst, syntax.LowerAll:
		return in.changeCase(param.Exp, v)
	default:
		quotes := param.Exp.Word != nil && param.Exp.Word.Lit() == "Q"
		prompts := param.Exp.Word != nil && param.Exp.Word.Lit() == "P"
		return v.Map(func(word value.Word) value.Word {
			if prompts {
				in.expandAgain(value.Field{Word: word, Span: in.span(param)}, "a prompt")
			}
			if quotes {
				return quotedForShell(word)
			}
			return derived(word)
		})
	}
}

// derived returns an unknown made from a word, which is empty when the word is.
func derived(word value.Word) value.Word {
	if word.Empty() {
		return word
	}
	var shape value.Shape
	if word.IsBaseName() {
		shape = value.BaseName
	} else if word.Payload().Origin == effect.FromFileName && locate.IsRelative(word) {
		shape = value.Relative
	}
	result := word.Derive(shape)
	if sole := word.Sole(); sole != nil {
		result.Parts[0].Unknown.Empty = sole.EmptyIf()
	}
	return result
}

// rewrite changes known text, and the names of a listing. step tells the change from others.
func rewrite(v value.Value, step string, change func(string) string) value.Value {
	return v.Map(func(word value.Word) value.Word {
		text, known := word.Known()
		if !known {
			return derived(word).RenamedFrom(word, step, func(name string) (string, bool) { return change(name), true })
		}
		word.Parts = value.Text(change(text)).Parts
		return word
	})
}

// changeCase changes the letters that match the pattern, or any if there is none.
func (in *interp) changeCase(exp *syntax.Expansion, v value.Value) value.Value {
	pattern, known := in.pattern(exp.Word)
	if !known || len(pattern) > maxMatched {
		return v.Map(derived)
	}
	change := unicode.ToLower
	if exp.Op == syntax.UpperFirst || exp.Op == syntax.UpperAll {
		change = unicode.ToUpper
	}
	return rewrite(v, exp.Op.String()+pattern, func(text string) string {
		end := len(text)
		if exp.Op == syntax.UpperFirst || exp.Op == syntax.LowerFirst {
			_, end = utf8.DecodeRuneInString(text)
		}
		in.spend(end * len(pattern) / 16)
		return strings.Map(func(r rune) rune {
			if pattern == "" || glob.Match(pattern, string(r)) {
				return change(r)
			}
			return r
		}, text[:end]) + text[end:]
	})
}

func (in *interp) length(param *syntax.ParamExp, v value.Value) value.Value {
	var lengths value.Value
	for _, word := range v {
		if text, known := word.Known(); known {
			word.Parts = value.Text(strconv.Itoa(utf8.RuneCountInString(text))).Parts
			lengths = lengths.Union(value.Value{word})
			continue
		}
		lengths = lengths.Union(value.Value{in.unknown(param, value.Numeric).Word()})
		if sole := word.Sole(); sole != nil && sole.EmptyIf() != nil {
			lengths = lengths.Union(value.Value{{Parts: value.Text("0").Parts, When: sole.EmptyIf()}})
		}
	}
	return lengths
}

func (in *interp) trim(word value.Word, op syntax.ParExpOperator, pattern string, patternKnown bool) value.Word {
	fromEnd := op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix
	text, known := word.Known()
	switch {
	case !patternKnown:
	case known && len(text) <= maxMatched:
		text, _ = in.trimText(text, op, pattern)
		word.Parts = value.Text(text).Parts
		return word
	case op == syntax.RemLargePrefix && pattern == "*/":
		return word.Base()
	case op == syntax.RemSmallSuffix && pattern == "/*":
		return word.Dir()
	case fromEnd && pattern == "/":
		return word.TrimRight("/")
	case fromEnd && !strings.Contains(pattern, "/"):
		// Only the last name changes.
		if dir, name, found := word.Spelled().CutLast("/"); found {
			rest := word.Derive(value.BaseName)
			rest.Parts[0].Text = value.Abbreviate(strings.TrimSuffix(name.String(), pattern))
			return value.Concat(dir, value.Text("/"), rest)
		}
		if word.Spelled().HasGlob() {
			return word.Derive(value.BaseName)
		}
	}
	return derived(word)
}

func (in *interp) trimText(text string, op syntax.ParExpOperator, pattern string) (string, bool) {
	if len(text) > maxMatched {
		return "", false
	}
	in.spend(len(text) * len(pattern) / 16)
	fromEnd := op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix
	return trimMatch(text, pattern, fromEnd, op == syntax.RemLargePrefix || op == syntax.RemLargeSuffix), true
}

func trimMatch(text, pattern string, fromEnd, longest bool) string {
	for step := range len(text) + 1 {
		length := step
		if longest {
			length = len(text) - step
		}
		edge := length
		if fromEnd {
			edge = len(text) - length
		}
		switch {
		case edge > 0 && edge < len(text) && !utf8.RuneStart(text[edge]):
		case fromEnd && glob.Match(pattern, text[edge:]):
			return text[:edge]
		case !fromEnd && glob.Match(pattern, text[:edge]):
			return text[edge:]
		}
	}
	return text
}

func (in *interp) substring(slice *syntax.Slice, v value.Value) value.Value {
	from, known := in.arithmetic(slice.Offset).known()
	length, bounded := 0, slice.Length != nil
	if bounded {
		var lengthKnown bool
		length, lengthKnown = in.arithmetic(slice.Length).known()
		known = known && lengthKnown
	}
	if !known {
		return v.Map(derived)
	}
	const longestExcerpt = 12
	if isShort := (bounded && length >= 0 && length <= longestExcerpt) ||
		(from < 0 && -from <= longestExcerpt); isShort &&
		v.Payload().Origin.Has(effect.FromSecret) {
		return v.Map(excerpt)
	}
	return rewrite(v, fmt.Sprint("substring", from, length, bounded), func(text string) string {
		chars := []rune(text)
		start := from
		if start < 0 {
			start += len(chars)
		}
		if start < 0 || start > len(chars) {
			return ""
		}
		end := len(chars)
		if bounded && length >= 0 {
			end = start + min(length, end-start)
		} else if bounded {
			end = max(start, end+length)
		}
		return string(chars[start:end])
	})
}

func (in *interp) replace(repl *syntax.Replace, v value.Value) value.Value {
	pattern, patternKnown := in.pattern(repl.Orig)
	with, withKnown := in.scalar(repl.With).Known()
	// Since bash 5.2 a bare & stands for the match.
	withKnown = withKnown && !slices.ContainsFunc(wordParts(repl.With), hasBareAmpersand)
	scrubs := repl.All && (strings.HasPrefix(pattern, "[^") || strings.HasPrefix(pattern, "[!") || pattern == "'")
	apply := func(text string) (string, bool) {
		if !patternKnown || !withKnown || len(text) > maxMatched || len(with) > maxMatched {
			return "", false
		}
		in.spend(len(text) * len(text) * (1 + len(pattern)) / 256)
		return replaceMatches(text, pattern, with, repl.All), true
	}
	return v.Map(func(word value.Word) value.Word {
		if text, known := word.Known(); known {
			if replaced, ok := apply(text); ok {
				word.Parts = value.Text(replaced).Parts
				return word
			}
		}
		result := derived(word)
		if patternKnown && withKnown && holdsListing(word) {
			result = result.RenamedFrom(word, fmt.Sprintf("replace %t %q %q", repl.All, pattern, with), apply)
		}
		if scrubs {
			return result.WithFlags(value.Vetted)
		}
		return result
	})
}

func wordParts(word *syntax.Word) []syntax.WordPart {
	if word == nil {
		return nil
	}
	return word.Parts
}

func hasBareAmpersand(part syntax.WordPart) bool {
	literal, ok := part.(*syntax.Lit)
	return ok && strings.Contains(strings.ReplaceAll(literal.Value, `\&`, ""), "&")
}

func replaceMatches(text, pattern, with string, all bool) string {
	if anchored, ok := strings.CutPrefix(pattern, "#"); ok && !all {
		if rest := trimMatch(text, anchored, false, true); rest != text || glob.Match(anchored, "") {
			return with + rest
		}
		return text
	}
	if anchored, ok := strings.CutPrefix(pattern, "%"); ok && !all {
		if rest := trimMatch(text, anchored, true, true); rest != text || glob.Match(anchored, "") {
			return rest + with
		}
		return text
	}
	if text == "" && pattern != "" && glob.Match(pattern, "") {
		return with
	}
	var replaced strings.Builder
	for text != "" {
		rest := trimMatch(text, pattern, false, true)
		if rest == text {
			_, size := utf8.DecodeRuneInString(text)
			replaced.WriteString(text[:size])
			text = text[size:]
			continue
		}
		replaced.WriteString(with)
		text = rest
		if !all {
			break
		}
	}
	return replaced.String() + text
}
