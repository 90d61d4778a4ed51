package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A declaration is the options of one declare, local, export or readonly.
type declaration struct {
	attrs            attributes
	local, unexports bool
	// inert is set when it only prints, or is about functions.
	inert bool
}

func newDeclaration(builtin string) declaration {
	switch builtin {
	case "export":
		return declaration{attrs: exported}
	case "readonly":
		return declaration{attrs: readonly}
	case "nameref":
		return declaration{attrs: nameref, local: true}
	default:
		return declaration{local: true}
	}
}

func (d *declaration) addOptions(builtin, letters string) {
	for _, letter := range letters {
		switch letter {
		case 'a':
			d.attrs |= array
		case 'A':
			d.attrs |= array | associative
		case 'i':
			d.attrs |= integer
		case 'x':
			d.attrs |= exported
		case 'r':
			d.attrs |= readonly
		case 'l':
			d.attrs |= lowerCase
		case 'u':
			d.attrs |= upperCase
		case 'g':
			d.local = false
		case 'f', 'F', 'p':
			d.inert = true
		case 'n':
			if builtin == "export" {
				d.attrs, d.unexports = 0, true
			} else {
				d.attrs |= nameref
			}
		}
	}
}

// declClause succeeds whatever its substitutions do.
func (in *interp) declClause(clause *syntax.DeclClause) outcome {
	builtin := clause.Variant.Value
	d := newDeclaration(builtin)
	outer := in.masking
	in.masking = builtin
	for _, arg := range clause.Args {
		switch {
		case arg.Name == nil:
			in.st = in.merge(in.eachLine(in.commandLines([]*syntax.Word{arg.Value}), func(fields []value.Field) outcome {
				in.declareFields(builtin, &d, fields)
				return in.succeeds()
			}))
		case d.inert:
			in.expandOnly(arg)
			if builtin == "declare" || builtin == "typeset" {
				in.printDeclared(arg.Name.Value)
			}
		case arg.Naked:
			in.expandOnly(arg)
			in.declare(arg.Name.Value, d)
		case arg.Array != nil || arg.Index != nil || arg.Append:
			in.declareKeeping(arg.Name.Value, d)
			in.assign(arg, 0)
		default:
			// The value is expanded first: in `local x=$x` it is the outer one.
			in.declareValue(arg.Name.Value, d, in.span(arg), in.scalar(arg.Value))
		}
	}
	in.masking = outer
	namesVariable := func(arg *syntax.Assign) bool {
		return arg.Name != nil || !wordlist.Has("-p -x -px -xp", arg.Value.Lit())
	}
	if builtin != "local" && builtin != "readonly" && !slices.ContainsFunc(clause.Args, namesVariable) {
		in.noteCall([]value.Field{{Word: value.Text(builtin)}}, in.st)
		in.print(in.wholeEnvironment(listingForm{unexported: builtin != "export", declared: true}))
	}
	return in.succeeds()
}

func (in *interp) declareFields(builtin string, d *declaration, fields []value.Field) {
	for _, field := range fields {
		if letters, ok := strings.CutPrefix(field.Prefix(), "-"); ok {
			d.addOptions(builtin, letters)
			continue
		}
		nameWord, assigned, hasValue := field.Cut("=")
		name, known := nameWord.Known()
		switch {
		case d.inert || strings.HasPrefix(name, "+"):
		case !known:
			in.noteLoaded(value.Value{field.Word}, d.attrs&exported != 0)
			in.edit().unseenCodeRan = true
		case hasValue && strings.Contains(name, "["):
			in.setNamed(field.With(nameWord), value.Value{assigned}, field.Span)
		case hasValue && strings.HasSuffix(name, "+"):
			name = strings.TrimSuffix(name, "+")
			in.declareKeeping(name, *d)
			in.setAppending(name, value.Value{assigned}, field.Span, true)
		case hasValue:
			in.declareValue(name, *d, field.Span, value.Value{assigned})
		default:
			in.declare(name, *d)
		}
	}
}

func (in *interp) declareValue(name string, d declaration, span effect.Span, v value.Value) {
	in.noteTracedValue(v)
	if d.attrs&array != 0 && strings.HasPrefix(v[0].Prefix(), "(") {
		in.expandAgain(value.Field{Word: v[0], Span: span}, "declare")
	}
	afterwards := d.attrs & (nameref | readonly)
	d.attrs &^= afterwards
	in.declare(name, d)
	if d.attrs&integer != 0 {
		v = in.integerValue(v, span)
	}
	in.set(name, v, span)
	in.addAttributes(name, afterwards)
}

// declare starts a new local variable, or else changes the attributes of the one there is.
func (in *interp) declare(name string, d declaration) {
	if old := in.lookupIn(in.st, name); d.unexports {
		kept := *old
		kept.attrs &^= exported
		in.bind(name, &kept)
	}
	if function := in.frame.function(); d.local && function != nil && in.lookupIn(in.st, name).attrs&readonly == 0 {
		function.save(in, name)
		in.bind(name, &variable{attrs: d.attrs})
		return
	}
	if d.attrs&array != 0 && in.lookupIn(in.st, name) == in.inherit(name) {
		in.bind(name, &variable{attrs: d.attrs})
		return
	}
	in.addAttributes(name, d.attrs)
}

// declareKeeping is declare for an array whose new elements may be made from the outer one.
func (in *interp) declareKeeping(name string, d declaration) {
	if function := in.frame.function(); d.local && function != nil {
		function.save(in, name)
	}
	d.local = false
	in.declare(name, d)
}

func (in *interp) unset(args []value.Field) outcome {
	functions, itself := false, false
	for _, arg := range args {
		name, known := arg.Known()
		switch {
		case strings.HasPrefix(name, "-"):
			functions, itself = functions || strings.Contains(name, "f"), itself || strings.Contains(name, "n")
		case !known || !syntax.ValidName(name) && !functions:
			if list, _, isElement := strings.Cut(arg.String(), "["); isElement && syntax.ValidName(list) {
				in.assume(arrayHasNoGaps)
				in.expandKnownSubscript(arg)
				list, old := in.resolve(list)
				in.bind(list, &variable{attrs: old.attrs | array, rest: old.all()})
			} else if !known && !in.config.TrustAuthor {
				in.edit().unseenCodeRan = true // it may be any variable
			}
		case functions:
			in.define(name, nil)
		default:
			// Without a variable of that name, unset removes the function.
			if defined := in.callableNamed(name); defined != nil {
				in.define(name, in.joinCallables(0, defined, nil))
			}
			in.unsetVariable(name, itself)
		}
	}
	return in.succeeds()
}

// unsetVariable goes through a name reference, unless itself is set.
func (in *interp) unsetVariable(name string, itself bool) {
	old := in.lookupIn(in.st, name)
	if !itself {
		name, old = in.resolve(name)
	}
	if old.attrs&readonly != 0 {
		in.set(name, emptyValue, in.command) // which keeps the old value possible
	} else {
		in.bind(name, &variable{})
	}
}

// printDeclared prints a function's definition or a variable's value, as declare -f and -p do.
func (in *interp) printDeclared(name string) {
	if defined := in.callableNamed(name); defined != nil && defined.functions[0].body != nil {
		f := defined.functions[0]
		in.print(value.Of(name + " () " + f.text.tree.Source(f.body.Cmd) + "\n"))
		return
	}
	held := &value.Unknown{Name: "$(declare -p " + name + ")", Span: in.command, Shape: value.Setup}
	held.Payload = in.lookup(name).all().Payload()
	in.print(value.Value{held.Word()})
}
