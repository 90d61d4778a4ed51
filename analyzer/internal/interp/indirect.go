package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A variable can be assigned under a name that is only text to the parser, as in `read 'a[0]'` or `let "n += 1"`.
// An assignment that is overlooked leaves the old value certain, and a test of it then hides the code of the other branch.

// setNamed assigns the variable or the element that some text names.
func (in *interp) setNamed(name value.Field, v value.Value, span effect.Span) {
	list, _, isElement := name.Cut("[")
	switch text, known := list.Known(); {
	case !known:
		in.edit().unseenCodeRan = true
	case isElement:
		in.expandKnownSubscript(name)
		in.setSomeElement(text, stored(v, text, span))
	default:
		in.set(text, v, span)
	}
}

// setEachNamed is setNamed for a name that may be one of several, so that each may keep its value.
func (in *interp) setEachNamed(names, v value.Value, span effect.Span) {
	var after *state
	start := in.st
	for _, name := range names {
		in.st = start
		in.setNamed(value.Field{Word: name, Span: span}, v, span)
		after = in.join(after, in.st)
	}
	in.st = after
}

// expandKnownSubscript leaves a name with an unknown part alone, since that is nearly always a plain key.
func (in *interp) expandKnownSubscript(name value.Field) {
	if _, known := name.Known(); known {
		in.expandSubscript(name)
	}
}

// setSomeElement allows for any one element of an array, or a new one, being given a value.
func (in *interp) setSomeElement(name string, v value.Value) {
	name, old := in.resolve(name)
	in.spend(len(old.elems))
	v = v.Unguarded()
	list := &variable{keys: old.keys, rest: old.rest.Union(v), attrs: old.attrs | array}
	for _, elem := range old.elems {
		list.elems = append(list.elems, elem.Union(v))
	}
	in.bind(name, list)
}

// elementOf returns the a[i] that an operand of arithmetic is, or nil.
func elementOf(operand syntax.ArithmExpr) *syntax.ParamExp {
	if word, ok := operand.(*syntax.Word); ok && len(word.Parts) == 1 {
		if param, ok := word.Parts[0].(*syntax.ParamExp); ok && param.Index != nil && !param.Dollar.IsValid() {
			return param
		}
	}
	return nil
}

// assignedBy returns the operand that a node of arithmetic assigns, or nil.
func assignedBy(node syntax.Node) syntax.ArithmExpr {
	switch node := node.(type) {
	case *syntax.UnaryArithm:
		if node.Op == syntax.Inc || node.Op == syntax.Dec {
			return node.X
		}
	case *syntax.BinaryArithm:
		if strings.HasSuffix(node.Op.String(), "=") && node.Op != syntax.Eql && node.Op != syntax.Neq &&
			node.Op != syntax.Leq && node.Op != syntax.Geq {
			return node.X
		}
	}
	return nil
}

// assignWithin gives an unknown number to each variable that some text assigns when it is read as arithmetic.
func (in *interp) assignWithin(text value.Field) {
	if !slices.ContainsFunc(text.Parts, mayAssignNumber) {
		return
	}
	const unknownPart = "_unknown_part_"
	// The single quotes around an argument of let are still there.
	code := "(( " + strings.NewReplacer("\x00", unknownPart, "'", "").Replace(contentOf(text.Word).Text) + " ))"
	in.spend(len(code))
	v := in.numberValue(number{}, text.Span)
	syntax.Walk(parse.Parse(code, parse.Bash, parse.AsBash).File, func(node syntax.Node) bool {
		target, assigns := assignedBy(node).(*syntax.Word)
		if !assigns {
			return true
		}
		name, element := target.Lit(), elementOf(target)
		if element != nil {
			name = element.Param.Value
		}
		switch {
		case !syntax.ValidName(name) || strings.Contains(name, unknownPart):
			in.edit().unseenCodeRan = true
		case element != nil:
			in.setSomeElement(name, v)
		default:
			in.set(name, v, text.Span)
		}
		return true
	})
}

func mayAssignNumber(part value.Part) bool {
	return part.Kind != value.Hole &&
		(strings.Contains(part.Text, "=") || strings.Contains(part.Text, "++") || strings.Contains(part.Text, "--"))
}

// let is the builtin where the parser has not taken it for a keyword, as after `command`.
func (in *interp) let(args []value.Field) outcome {
	for _, arg := range args {
		in.evaluateNumber(value.Value{arg.Word}, arg.Span)
	}
	return in.either()
}
