package interp

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A variable is a scalar or an array. A scalar has one element, or none if it is unset.
//
// On every path the real list starts with elems, and whatever follows is one of the words of rest. That
// bounds a list that grows in a loop, and keeps "$1" exact. States share a variable, so it is never
// changed once it is bound, and a join passes over it if both sides have the same pointer.
type variable struct {
	elems []value.Value
	// keys run beside elems in an associative array.
	keys []string
	// rest stands for any further elements; nil if there are none. It may be many of its words or none, so they have no guards.
	rest value.Value
	// whole is the list as "$@" spells it, with one word for each list that it may be. It is set where paths with
	// different lengths have met, since rest forgets which elements come together.
	whole value.Value
	// isOpen is set if a loop may have made other lists than those in whole.
	isOpen bool
	// version is the same in two states only if nothing has been assigned in between. 0 is no version.
	version version
	// shifted counts the elements of rest that shift has taken.
	shifted    int
	attrs      attributes
	generation int
}

type version int32

func (in *interp) newVersion() version {
	in.versions++
	return in.versions
}

type attributes uint8

const (
	array attributes = 1 << iota
	associative
	exported
	integer
	nameref
	readonly
	lowerCase
	upperCase
	// lasting attributes survive an assignment.
	lasting = exported | integer | associative | lowerCase | upperCase
)

// params is the name under which the positional parameters are kept.
const params = "@"

var emptyValue = value.Value{{}}

func scalar(v value.Value) *variable { return &variable{elems: []value.Value{v}} }

func (v *variable) first() value.Value {
	switch {
	case len(v.elems) > 0:
		return v.elems[0]
	case v.rest != nil:
		return v.rest
	default:
		return emptyValue
	}
}

// all returns a value that may be any element.
func (v *variable) all() value.Value {
	all := v.rest
	for _, elem := range v.elems {
		all = all.Union(elem.Unguarded())
	}
	if all == nil {
		return emptyValue
	}
	return all
}

// maxNamerefs bounds a chain of name references.
const maxNamerefs = 8

// resolve follows name references.
func (in *interp) resolve(name string) (string, *variable) {
	v := in.lookupIn(in.st, name)
	for range maxNamerefs {
		if v.attrs&nameref == 0 {
			break
		}
		target, known := v.first().Known()
		if !known || target == "" {
			return name, scalar(v.first().Widen())
		}
		name, v = target, in.lookupIn(in.st, target)
	}
	return name, v
}

func (in *interp) lookup(name string) *variable {
	_, v := in.resolve(name)
	return v
}

func (in *interp) lookupIn(st *state, name string) *variable {
	if slot, ok := in.names.Find(name); ok {
		if v := st.vars.Get(slot); v != nil && (v.generation == in.generation || v.attrs&exported != 0) {
			return v
		}
	}
	return in.inherit(name)
}

// get returns a scalar's value, as far as tests have narrowed it.
func (in *interp) get(name string) value.Value {
	if name == "PWD" {
		return in.workingDir().Union(in.assignedPWD())
	}
	if name == command.TheEnvironment {
		return in.wholeEnvironment(listingForm{})
	}
	if name == "RANDOM" || name == "SRANDOM" {
		return value.Value{in.unknownInherited(name).Word()} // another each time
	}
	if name == "_" && in.lastArgument != nil {
		return stored(in.lastArgument, "", in.command)
	}
	if name == "PIPESTATUS" {
		in.st = in.trustCheck(in.st, in.st.hiddenByPipes()...) // who reads it checks the stages
	}
	return in.st.refine(in.lookup(name).first())
}

// bind replaces a variable. It takes ownership of v.
func (in *interp) bind(name string, v *variable) {
	v.generation, v.version = in.generation, in.newVersion()
	if in.st.opts&allexport != 0 {
		v.attrs |= exported
	}
	if v.attrs&exported != 0 {
		in.noteExported(name)
	}
	if name == "GLOBIGNORE" && !v.first()[0].Empty() {
		in.switchOption(dotglob, true) // as bash does
	}
	if catalog.IsSettingVariable(name) {
		in.noteSetting(name, v.first())
	}
	in.put(name, v)
}

// put replaces a variable by one that says more about the same value.
func (in *interp) put(name string, v *variable) {
	in.spend(2)
	v.generation = in.generation
	st := in.edit()
	st.vars = st.vars.With(in.names.Slot(name), v)
}

// set assigns a scalar, or the first element of an array.
func (in *interp) set(name string, v value.Value, span effect.Span) {
	name, old := in.resolve(name)
	switch {
	case old.attrs&readonly != 0:
		// Declaring it may have been conditional, so the new value stays possible.
		v = old.first().Union(v)
	case old.attrs&lowerCase != 0:
		v = rewrite(v, "lower", strings.ToLower)
	case old.attrs&upperCase != 0:
		v = rewrite(v, "upper", strings.ToUpper)
	case name == "SECONDS" || name == "RANDOM":
		return
	case in.config.AnyCaller && isPrompt(name):
		in.notePrompt(v, span)
	case name == "PS4":
		in.expandAgain(value.Field{Word: v[0], Span: span}, "a trace")
	}
	next := (&variable{attrs: old.attrs & (lasting | readonly) &^ associative}).holding(stored(v, name, span))
	if old.attrs&array != 0 && old.attrs&associative == 0 && len(old.elems) > 0 {
		next.elems = append(next.elems, old.elems[1:]...)
		next.rest = old.rest
		next.attrs = old.attrs
	}
	in.bind(name, next)
}

// stored returns a value as a variable holds it.
func stored(v value.Value, name string, span effect.Span) value.Value {
	return v.Map(func(word value.Word) value.Word {
		if word.HasGlob() {
			word = value.FileNames(word.Plain(), span, 0)
		}
		word = word.Plain()
		if slices.ContainsFunc(word.Parts, func(p value.Part) bool { return p.Flags&value.List != 0 }) {
			word.Parts = slices.Clone(word.Parts)
			for i := range word.Parts {
				word.Parts[i].Flags &^= value.List
			}
		}
		if name == "" {
			return word
		}
		return word.Via(effect.Assigned, name, span)
	})
}

// holding returns a copy that has one value, in one allocation.
func (v *variable) holding(only value.Value) *variable {
	both := &struct {
		variable
		elem [1]value.Value
	}{*v, [1]value.Value{only}}
	both.elems = both.elem[:]
	return &both.variable
}

func (v *variable) keyAt(index int) string {
	if index < len(v.keys) {
		return v.keys[index]
	}
	return ""
}

func (v *variable) equal(other *variable) bool {
	return v.hasFormOf(other) && v.rest.Equal(other.rest) && v.whole.Equal(other.whole) && v.isOpen == other.isOpen &&
		slices.EqualFunc(v.elems, other.elems, value.Value.Equal)
}

func (v *variable) hasFormOf(other *variable) bool {
	return v.attrs == other.attrs && v.generation == other.generation && v.shifted == other.shifted
}

type elementKey struct {
	list  *value.Unknown
	index int
}

// element returns one element of an array or of the positional parameters.
func (in *interp) element(v *variable, index int, name string) value.Value {
	switch {
	case index < len(v.elems):
		return in.st.refine(v.elems[index])
	case v.rest == nil:
		return emptyValue
	}
	sole := v.rest[0].Sole()
	if len(v.rest) > 1 || sole == nil || sole.Unknown.Stands != nil {
		return in.st.refine(v.rest)
	}
	// Each index is an unknown of its own, so that a check of $1 says nothing of $2.
	key := elementKey{sole.Unknown, v.shifted + index - len(v.elems)}
	if in.elements[key] == nil {
		one := &value.Unknown{Name: name, Span: sole.Unknown.Span, Payload: sole.Unknown.Payload, Shape: sole.Unknown.Shape &^ value.Several}
		one.MayBeEmpty(effect.Unset, name).Empty.Parent = in.argumentsMissing
		if sole.Unknown.Splits != nil {
			one.MaySplit().Splits.Parent = sole.Unknown.Splits
		}
		if in.elements == nil {
			in.elements = map[elementKey]value.Value{}
		}
		in.elements[key] = value.Value{one.Word()}
	}
	return in.st.refine(in.elements[key])
}

// listOf returns the array that holds the fields. From the first that may be
// several on, their number is open.
func listOf(fields []value.Field) *variable {
	list := &variable{attrs: array, elems: make([]value.Value, 0, len(fields))}
	for _, field := range fields {
		elem := stored(value.Value{field.Word}, "", field.Span)
		if list.rest != nil || isSeveral(field.Word) {
			list.rest = list.rest.Union(elem)
		} else {
			list.elems = append(list.elems, elem)
		}
	}
	return list
}

func isSeveral(word value.Word) bool {
	return slices.ContainsFunc(word.Parts, func(p value.Part) bool {
		return p.Kind == value.Glob || p.Flags&value.List != 0 ||
			(p.Kind == value.Hole && p.Flags&value.Splittable != 0 && p.Unknown.Shape.Has(value.Several))
	})
}
