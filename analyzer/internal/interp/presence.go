package interp

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// operand expands the word after an operator.
func (in *interp) operand(word *syntax.Word, mode quoting) value.Value {
	if word == nil {
		return emptyValue
	}
	in.unsure++
	defer func() { in.unsure-- }()
	v := in.parts(word.Parts, mode)
	if mode != unquoted {
		return v
	}
	return v.Map(func(w value.Word) value.Word {
		w.Parts = slices.Clone(w.Parts)
		for i, part := range w.Parts {
			if part.Flags&(value.Globbable|value.Splittable) == 0 {
				w.Parts[i].Flags |= value.Protected
			}
		}
		return w
	})
}

// presence splits a value into the words that have text, and tells how it can be empty.
func presence(v value.Value) (present value.Value, faults []*value.Fault, mayLack bool) {
	for _, word := range v {
		sole := word.Sole()
		switch {
		case word.Empty():
			mayLack = true
			faults = append(faults, word.When)
			continue
		case sole != nil && sole.EmptyIf() != nil:
			mayLack = true
			faults = append(faults, sole.EmptyIf())
			word = word.WithFlags(value.NonEmpty)
		case sole != nil && sole.Unknown.Stands == nil && !sole.Unknown.Shape.Has(value.Numeric):
			mayLack = true
			faults = append(faults, nil)
		}
		present = append(present, word)
	}
	return present, faults, mayLack
}

// whenLacking returns what is known of a run in which the value has no text.
func whenLacking(v value.Value) *value.Guard {
	guard := value.Never
	for i, word := range v {
		if hasText(word, false) != yes {
			guard = guard.Or(v.GuardOf(i))
		}
	}
	return guard
}

// isSetButEmpty reports whether an operator without a colon sees an empty value as present.
func (in *interp) isSetButEmpty(param *syntax.ParamExp, v value.Value) bool {
	switch param.Exp.Op {
	case syntax.DefaultUnset, syntax.AssignUnset, syntax.AlternateUnset, syntax.ErrorUnset:
		return len(v) == 1 && v[0].Empty() && syntax.ValidName(param.Param.Value) && len(in.lookup(param.Param.Value).elems) > 0
	default:
		return false
	}
}

func (in *interp) withDefault(param *syntax.ParamExp, v value.Value, mode quoting) value.Value {
	present, _, mayLack := presence(v)
	if !mayLack || in.isSetButEmpty(param, v) {
		if in.config.AnyCaller && param.Param.Value == "HOME" {
			in.operand(param.Exp.Word, mode) // it is only taken to be set, and the author knows better
		}
		return v
	}
	fallback := in.operand(param.Exp.Word, mode)
	if len(fallback) > 1 || !fallback[0].Empty() || (len(v) == 1 && len(present) == 0 && v[0].When == nil) {
		v = present.Map(func(word value.Word) value.Word {
			return word.Via(effect.Defaulted, "$"+param.Param.Value, in.span(param))
		}).Union(fallback.Guarded(whenLacking(v)))
	}
	assigns := param.Exp.Op == syntax.AssignUnset || param.Exp.Op == syntax.AssignUnsetOrNull
	switch name, span := param.Param.Value, in.span(param); {
	case !assigns:
		return v
	case param.Excl:
		in.setEachNamed(in.named(name), v, span)
	case param.Index != nil:
		in.setSomeElement(name, stored(v, name, span))
	default:
		in.set(name, v, span)
	}
	return v.Map(value.Word.Plain) // the result is the variable's, without the word's quoting
}

func (in *interp) alternate(param *syntax.ParamExp, v value.Value, mode quoting) value.Value {
	present, faults, _ := presence(v)
	if in.isSetButEmpty(param, v) {
		return in.operand(param.Exp.Word, mode)
	}
	var result value.Value
	if len(present) > 0 {
		before := in.st
		in.assumePresent(param, present, faults)
		result = in.operand(param.Exp.Word, mode)
		result, in.st = in.st.refine(result), in.join(before, in.st)
		if len(v) > 1 {
			result = result.Guarded(present.Guard())
		}
	}
	for _, fault := range faults {
		result = result.Union(value.Value{{When: fault, Guard: whenLacking(v)}})
	}
	return result
}

// required implements ${x:?}, after which the variable has text.
func (in *interp) required(param *syntax.ParamExp, v value.Value) value.Value {
	present, faults, mayLack := presence(v)
	if !mayLack || in.isSetButEmpty(param, v) {
		return v
	}
	in.operand(param.Exp.Word, doubleQuoted)
	if param.Exp.Op == syntax.ErrorUnset {
		faults = slices.DeleteFunc(faults, func(f *value.Fault) bool { return f != nil && f.Kind != effect.Unset })
		in.st = in.st.ruleOut(faults...)
		return in.st.refine(v)
	}
	if len(present) == 0 {
		in.st = in.st.asUnlikely()
		in.edit().aborted = !in.st.unseenCodeRan
		return value.Value{in.unknown(param, 0).Word()}
	}
	in.assumePresent(param, present, faults)
	if len(present) < len(v) {
		in.st = cmp.Or(in.learn(in.st, present.Guard()), in.st)
	}
	return present
}

func (in *interp) assumePresent(param *syntax.ParamExp, present value.Value, faults []*value.Fault) {
	in.st = in.st.ruleOut(faults...)
	if name := param.Param.Value; slices.Contains(faults, nil) && param.Index == nil && !param.Excl {
		in.st = in.narrowVariable(in.st, name, present)
	}
}
