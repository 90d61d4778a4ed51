package interp

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// sourcedFunctions leads the names under which the functions of a sourced file are kept, so that a call
// of one is followed as a task too. No path can be spelled so.
const sourcedFunctions = "\x00/"

func (p *process) FollowScript(script value.Field, scope command.Scope) {
	if file, code, ok := p.in.codeAt(script, anyText); ok {
		p.in.followScript(file, code, script, scope)
	}
}

// followProgram follows a program that is a shell script, unless the catalog knows it better.
func (in *interp) followProgram(argv []value.Field) {
	if !in.hasDisk() {
		return
	}
	file, ok := in.exactPlace(argv[0])
	name := path.Base(file)
	isInstalled := catalog.Lookup(name) != nil && (catalog.IsProgramFolder(path.Dir(file)) || !catalog.IsEverydayName(name))
	if !ok || catalog.FetchesItsTool(name) || isInstalled && !in.config.Layout.Zone(file).Local() {
		return
	}
	if _, code, ok := in.codeAt(argv[0], isShellScript); ok {
		program, args := parse.Shebang(code)
		dialect, _ := parse.DialectOf(program)
		scope := command.Scope{Dialect: dialect, Params: argv}
		if len(args) > 0 && strings.HasPrefix(args[0], "-") && !strings.HasPrefix(args[0], "--") {
			scope.ShellOptions = args[0][1:]
		}
		in.followScript(file, code, argv[0], scope)
	}
}

func (in *interp) followScript(file, code string, script value.Field, scope command.Scope) {
	name := file
	if len(scope.Params) > 1 {
		name += " " + value.Abbreviate(value.Join(scope.Params[1:]).String())
	}
	in.follow(task{name: name}, func() {
		in.step(code, "", scope, func() { in.bind("BASH_SOURCE", scalar(value.Value{script.Word})) })
	})
}

// followSourced follows a file in the current shell, which keeps its variables and its folder.
func (in *interp) followSourced(args []value.Field) {
	file, code, ok := in.codeAt(args[0], anyText)
	if !ok {
		return
	}
	t := task{name: file, installed: !in.config.Layout.Zone(file).Local()}
	if dir := path.Dir(file); t.installed && in.config.Layout.Landmark(dir) == effect.NoLandmark {
		t.ownFolder = dir
	}
	start, inTask := in.st, in.isInTask()
	var arguments *variable
	if len(args) > 1 {
		arguments = listOf(args[1:])
	}
	in.follow(t, func() {
		f := &frame{}
		f.save(in, "BASH_SOURCE")
		f.save(in, "0")
		in.bind("BASH_SOURCE", scalar(value.Value{args[0].Word}))
		if _, named := in.get("0").Known(); !named {
			in.bind("0", scalar(value.Of("bash"))) // by which a script tells that it is sourced
		}
		text := value.Field{Word: value.Text(code), Span: in.command}
		in.st = in.merge(in.inFrame(f, arguments, func() outcome { return in.evaluate(text, "source") }))
	})
	if !inTask {
		in.setAside(start, !t.installed)
	}
}

// isInTask reports whether the project's code is being followed. Every task is named by a path.
func (in *interp) isInTask() bool {
	for _, step := range in.context.AppendTo(nil) {
		if step.Kind == effect.Wrapped && path.IsAbs(step.Name) {
			return true
		}
	}
	return false
}

// setAside takes from the command's own shell what would make it answer for the code that it has sourced:
// the functions, and the folders and values that only a fault leads to.
func (in *interp) setAside(start *state, keepFunctions bool) {
	st := in.edit()
	sourced, vars := st.funcs, st.vars
	st.funcs, st.cwd = start.funcs, withoutFaults(st.cwd)
	vars.Merge(start.vars, func(slot int, v, _ *variable) *variable {
		if v != nil && len(v.elems) == 1 {
			plain := *v
			plain.elems = []value.Value{withoutFaults(v.elems[0])}
			st.vars = st.vars.With(slot, &plain)
		}
		return v
	})
	sourced.Merge(start.funcs, func(slot int, defined, _ *callable) *callable {
		if name := in.names.List[slot]; keepFunctions && defined != nil && catalog.Lookup(name) == nil {
			in.define(sourcedFunctions+strings.TrimPrefix(name, sourcedFunctions), defined)
		}
		return defined
	})
}

func withoutFaults(v value.Value) value.Value {
	var plain value.Value
	for _, word := range v {
		if word.When == nil {
			plain = append(plain, word)
		}
	}
	if plain == nil {
		return v
	}
	return plain
}

// callSourced calls a function that was set aside, with the others back under their names.
func (in *interp) callSourced(name string, argv []value.Field) outcome {
	start := in.st
	in.follow(task{name: "/" + name}, func() {
		in.spend(len(in.names.List) / 4)
		for slot, hidden := range in.names.List {
			if own, isSourced := strings.CutPrefix(hidden, sourcedFunctions); isSourced && start.funcs.Get(slot) != nil {
				in.define(own, start.funcs.Get(slot))
			}
		}
		if defined := in.callableNamed(name); defined != nil {
			in.st = in.merge(in.call(defined, name, listOf(argv[1:])))
		}
	})
	in.setAside(start, false)
	return in.runUnknownProgram(argv[0].With(value.Text(name)))
}
