package interp

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// listSubscript returns "@" or "*" if the expansion takes every element.
func listSubscript(param *syntax.ParamExp) string {
	subscript := ""
	if word, ok := param.Index.(*syntax.Word); ok {
		subscript = word.Lit()
	} else if param.Param != nil && param.Index == nil {
		subscript = param.Param.Value
	}
	if subscript == "@" || subscript == "*" {
		return subscript
	}
	return ""
}

// expandsToFields reports whether the expansion, in quotes, can yield no field at all.
func expandsToFields(param *syntax.ParamExp) bool {
	return listSubscript(param) == "@" && !param.Length
}

func (in *interp) subscripted(param *syntax.ParamExp) value.Value {
	list := in.lookup(param.Param.Value)
	if param.Param.Value == "PIPESTATUS" {
		in.arithmetic(param.Index)
		return in.get("PIPESTATUS")
	}
	if list.attrs&associative != 0 {
		key, known := in.key(param.Index)
		at := slices.Index(list.keys, key)
		switch {
		case known && at >= 0:
			return in.st.refine(list.elems[at]).Union(list.rest)
		case known && list.rest == nil:
			return emptyValue
		}
		return in.st.refine(list.all())
	}
	index, known := in.arithmetic(param.Index).known()
	if index < 0 {
		index += len(list.elems)
	} else if in.dialect == parse.Zsh {
		index-- // it counts from 1
	}
	if !known || index < 0 || (list.attrs&array == 0 && list.first()[0].Sole() != nil) {
		in.assume(arrayHasNoGaps)
		return in.st.refine(list.all())
	}
	return in.element(list, index, in.spelling(param))
}

// key returns the subscript of an associative array, which the parser has read as arithmetic.
func (in *interp) key(index syntax.ArithmExpr) (string, bool) {
	if word, ok := index.(*syntax.Word); ok {
		return in.scalar(word).Known()
	}
	text := in.text.tree.Source(index)
	if strings.ContainsAny(text, "$`\"'") {
		in.arithmetic(index) // for the substitutions in it
		return "", false
	}
	return text, true
}

func (in *interp) listParameter(param *syntax.ParamExp, subscript string, mode quoting) value.Value {
	name := param.Param.Value
	if name == "*" {
		name = params
	}
	if name == "PIPESTATUS" {
		statuses := in.get(name)
		in.operate(param, statuses, mode) // for the substitutions in its operands
		return statuses
	}
	list := in.lookup(name)
	if list.attrs&array == 0 && len(list.elems) == 1 && list.first()[0].Sole() != nil {
		list = &variable{attrs: array, rest: list.first()}
	}
	switch {
	case param.Length && name == params:
		return in.count(list, value.Counted)
	case param.Length:
		return in.count(list, 0)
	case param.Excl:
		list = in.keysOf(list, param)
	case param.Slice != nil:
		list = in.sliceOf(list, param, name == params)
	case suppliesDefault(param):
		whole := in.joinElements(list, nil, subscript == "@" || mode == unquoted, mode)
		return in.operate(param, whole, mode)
	}
	each := param
	if param.Slice != nil || param.Excl {
		each = nil
	}
	return in.joinElements(list, each, subscript == "@" || mode == unquoted, mode)
}

// elementEdge stands between two elements of "$@".
var elementEdge = value.Word{Parts: []value.Part{{Kind: value.Break, Text: " "}}}

// maxSpelled is the longest list that is also kept whole.
const maxSpelled = 64

func (v *variable) isSpellable() bool {
	isLong := func(word value.Word) bool { return len(word.Parts) > 4*maxSpelled }
	return v.attrs&associative == 0 && len(v.elems) <= maxSpelled && !slices.ContainsFunc(v.whole, isLong)
}

// spelled returns each list that a variable may be in a state, as one word.
func (in *interp) spelled(st *state, list *variable) value.Value {
	if list.whole != nil && !list.isOpen {
		return st.refine(list.whole)
	}
	current := in.st
	defer func() { in.st = current }()
	in.st = st
	return st.refine(list.whole).Union(in.concatElements(list, nil, elementEdge, doubleQuoted))
}

// joinElements returns a list as one word, with the operator of each applied to every element.
func (in *interp) joinElements(list *variable, each *syntax.ParamExp, separate bool, mode quoting) value.Value {
	edge := elementEdge
	if separators := in.separators(); !separate {
		edge = value.Text(separators[:min(1, len(separators))])
	}
	if list.whole == nil || (each != nil && (each.Exp != nil || each.Repl != nil)) {
		return in.concatElements(list, each, edge, mode)
	}
	return in.unfold(in.spelled(in.st, list)).Map(func(word value.Word) value.Word {
		var parts []value.Part
		for _, part := range word.Parts {
			if part.Kind != value.Break {
				parts = append(parts, part)
			} else if parts != nil {
				parts = append(parts, edge.Parts...)
			}
		}
		word.Parts = parts
		return word
	})
}

func (in *interp) concatElements(list *variable, each *syntax.ParamExp, edge value.Word, mode quoting) value.Value {
	elems := list.elems
	if list.rest != nil {
		rest := list.rest.Map(func(word value.Word) value.Word { return word.WithFlags(value.List | value.NonEmpty) })
		if rest[0].Sole() == nil {
			rest = value.Value{{}}.Union(rest)
		}
		elems = append(slices.Clip(elems), rest)
	}
	var joined value.Value
	var run []value.Word
	for i, elem := range elems {
		elem = in.st.refine(elem)
		if each != nil {
			elem = in.operate(each, elem, mode)
		}
		in.spendOn(elem)
		in.spend(2)
		if i > 0 {
			run = append(run, edge)
		}
		if i < len(list.elems) {
			run = append(run, value.Word{Parts: []value.Part{{}}}) // keeps an empty element
		}
		if len(elem) == 1 {
			run = append(run, elem[0])
			continue
		}
		joined = joined.Then(value.Value{value.Concat(run...)}).Then(elem)
		run = nil
		in.spendOn(joined)
	}
	return joined.Then(value.Value{value.Concat(run...)})
}

func (in *interp) keysOf(list *variable, param *syntax.ParamExp) *variable {
	keys := &variable{attrs: array}
	shape := value.Several | value.Numeric
	if list.attrs&associative != 0 {
		shape = value.Several
	}
	for i := range list.elems {
		key := strconv.Itoa(i)
		if list.attrs&associative != 0 {
			key = list.keyAt(i)
		}
		keys.elems = append(keys.elems, value.Of(key))
	}
	if list.rest != nil {
		keys.rest = value.Value{in.unknown(param, shape).Word()}
	}
	return keys
}

func (in *interp) sliceOf(list *variable, param *syntax.ParamExp, positional bool) *variable {
	from, known := in.arithmetic(param.Slice.Offset).known()
	length, hasLength := in.arithmetic(param.Slice.Length).known()
	if positional && from > 0 {
		from--
	} else if positional && known && from == 0 {
		list = &variable{elems: append([]value.Value{in.get("0")}, list.elems...), rest: list.rest}
	}
	if from < 0 {
		from, known = from+len(list.elems), known && list.rest == nil
	}
	if !known || from < 0 {
		return &variable{attrs: array, rest: list.all()}
	}
	sliced := &variable{attrs: array, elems: list.elems[min(from, len(list.elems)):], rest: list.rest}
	if param.Slice.Length != nil {
		if hasLength && length >= 0 && length <= len(sliced.elems) {
			sliced.elems, sliced.rest = sliced.elems[:length], nil
		} else if !hasLength && len(sliced.elems) > 0 {
			sliced.elems, sliced.rest = nil, sliced.all()
		}
	}
	return sliced
}
