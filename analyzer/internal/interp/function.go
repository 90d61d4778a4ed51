package interp

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A function is one definition: a body, or the text of an alias.
type function struct {
	name   string
	body   *syntax.Stmt
	text   *text
	alias  value.Field
	called bool
	// pastesArguments is set once it has made code of unknown text, in a call that had such text among its arguments.
	pastesArguments bool
	// active counts the calls that are being walked.
	active int
	// forks and unsure are the scope's counts at the outermost active call, and arguments those of that call.
	forks, unsure int
	arguments     *variable
	// spent is the steps that its calls have taken, and summaries what they came to.
	spent int
	// dearest is the most steps that one call has taken.
	dearest   int
	summaries []summary
	// download is what its output has held of one.
	download effect.Payload
}

// A callable is what a name may be defined as.
type callable struct {
	functions []*function
	// partial is set when the name may also be undefined.
	partial bool
	// generation is that of the shell which has defined it.
	generation int
}

// mayBeUndefined also allows for a new shell, which has only the functions that were exported to it, and behind sudo none.
// That matters where the name is also a program's.
func (in *interp) mayBeUndefined(defined *callable, name string) bool {
	return defined.partial || defined.generation != in.generation && !in.config.TrustAuthor &&
		(catalog.Lookup(name) != nil || catalog.Builtin(name) != nil)
}

func (in *interp) joinCallables(_ int, a, b *callable) *callable {
	if a == nil {
		a, b = b, a
	}
	if b == nil {
		b = &callable{partial: true}
	}
	joined := &callable{functions: unionNoting(in, a.functions, b.functions), partial: a.partial || b.partial}
	joined.generation = min(a.generation, b.generation)
	if joined.partial == a.partial && joined.generation == a.generation && slices.Equal(joined.functions, a.functions) {
		return a
	}
	return joined
}

func (in *interp) callableNamed(name string) *callable {
	if in.st.funcs == nil {
		return nil
	}
	if slot, ok := in.names.Find(name); ok {
		return in.st.funcs.Get(slot)
	}
	return nil
}

func (in *interp) define(name string, c *callable) {
	st := in.edit()
	st.funcs = st.funcs.With(in.names.Slot(name), c)
}

func (in *interp) declareFunction(decl *syntax.FuncDecl) outcome {
	if decl.Name == nil && len(decl.Names) == 0 {
		return in.stmt(decl.Body) // zsh runs a nameless function at once
	}
	f := in.functionOf(decl, in.text)
	for _, name := range append([]*syntax.Lit{decl.Name}, decl.Names...) {
		if name != nil {
			f.name = name.Value
			in.define(name.Value, &callable{functions: []*function{f}, generation: in.generation})
		}
	}
	return in.succeeds()
}

func (in *interp) functionOf(decl *syntax.FuncDecl, text *text) *function {
	if in.definitions[decl] == nil {
		if in.definitions == nil {
			in.definitions = map[*syntax.FuncDecl]*function{}
		}
		in.definitions[decl] = &function{body: decl.Body, text: text}
		in.functions = append(in.functions, in.definitions[decl])
	}
	return in.definitions[decl]
}

// defineAliases keeps the plain command too, since only some shells expand aliases.
func (in *interp) defineAliases(args []value.Field) outcome {
	for _, arg := range args {
		if name, code, ok := arg.Cut("="); ok {
			alias := &function{name: name.String(), alias: arg.With(value.Concat(code, value.Text(` "$@"`)))}
			in.define(alias.name, in.joinCallables(0, &callable{functions: []*function{alias}}, in.callableNamed(alias.name)))
		}
	}
	return in.succeeds()
}

// callOnce calls a function once for all of a command's argument lists, if they all name it.
func (in *interp) callOnce(lines []commandLine) (outcome, bool) {
	if len(lines[0].fields) == 0 {
		return outcome{}, false
	}
	name, _ := lines[0].fields[0].Known()
	defined := in.callableNamed(name)
	namesOther := func(line commandLine) bool { return len(line.fields) == 0 || !line.fields[0].Is(name) }
	if defined == nil || in.mayBeUndefined(defined, name) || slices.ContainsFunc(lines, namesOther) {
		return outcome{}, false
	}
	return in.call(defined, name, in.joinLists(lines, 1)), true
}

func (in *interp) call(defined *callable, name string, arguments *variable) outcome {
	var result outcome
	functions := defined.functions
	if len(functions) > 1 && in.overSoftBudget() {
		// A library that is sourced on several paths defines its functions anew on each.
		in.assume(oldestForgotten)
		functions = functions[len(functions)-1:]
	}
	start := in.st
	for _, f := range functions {
		in.st = start
		result = in.joinOutcomes(result, in.callFunction(f, name, arguments))
	}
	result.certain = result.certain && !start.unseenCodeRan // which may have defined it anew
	return result
}

func (in *interp) callFunction(f *function, name string, arguments *variable) outcome {
	f.called = true
	if load := in.loadHere(); load != nil && len(load.Files) > 0 {
		return in.sourceEach(load.Files, nil)
	}
	body := in.libraryBody(f)
	switch {
	case body == nil:
		return in.afterSetter(f, arguments, in.walkFunction(f, name, arguments))
	case in.isWorthWalking(body):
		return in.afterSetter(f, arguments, in.inLibrary(body, func() outcome { return in.walkFunction(f, name, arguments) }))
	default:
		return in.applySummary(name, body.Summary(), arguments)
	}
}

// recursesForEver reports whether a function calls itself as it was called, or with any arguments and no way to return before.
func (in *interp) recursesForEver(f *function, arguments *variable) bool {
	if arguments.unguarded().equal(f.arguments.unguarded()) {
		return true
	}
	body := f.outline()
	return f.active > 1 && (body == nil || !body.Returns())
}

func (in *interp) walkFunction(f *function, name string, arguments *variable) outcome {
	switch {
	case f.active == 0:
		f.forks, f.unsure, f.arguments = in.forks, in.unsure, arguments
	case f.body == nil:
		return outcome{}
	case in.forks > f.forks && in.unsure == f.unsure && in.recursesForEver(f, arguments):
		bomb := value.Field{Word: value.Text("processes, as " + name + " forks copies of itself"), Span: in.command}
		in.emitNamed(effect.Exhaust, bomb, effect.Everything, effect.Payload{})
		return in.mayFail()
	case f.active == 1:
		// One more walk, with nothing decided, stands for all deeper calls.
		arguments = &variable{attrs: array, rest: arguments.all().Union(arguments.all().Widen())}
		in.assume(recursionCut)
		in.edit().unseenCodeRan = true
	default:
		in.printUnknown(name)
		return in.mayFail()
	}
	if result, ok := in.reuse(f, name, arguments); ok {
		return result
	}
	before, steps, exits := in.st, in.steps, in.exitsWritten
	f.active++
	outerText, context := in.text, in.context
	in.within(effect.Called, name, in.command)
	result := in.inFrame(&frame{callee: f, arguments: arguments}, arguments, func() outcome {
		if f.body == nil {
			return in.evaluate(f.alias, "alias")
		}
		in.text = f.text
		return in.stmt(f.body)
	})
	in.text, in.context = outerText, context
	f.active--
	f.spent += in.steps - steps
	f.dearest = max(f.dearest, in.steps-steps)
	in.summarize(f, summary{arguments: arguments, before: before, result: result, exits: in.exitsWritten - exits})
	return result
}
