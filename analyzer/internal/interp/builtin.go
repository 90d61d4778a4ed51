package interp

import (
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// builtin runs a command that changes the shell itself, and reports whether name is one.
func (in *interp) builtin(name string, args []value.Field) (outcome, bool) {
	var result outcome
	switch name {
	case ":":
		result = in.surelySucceeds()
	case "cd", "chdir":
		result = in.cd(name, args)
	case "pushd":
		result = in.pushd(args)
	case "popd":
		result = in.popd(args)
	case "set":
		result = in.setOptions(args)
	case "shopt", "setopt", "unsetopt":
		result = in.seldomFails(in.shopt(name, args))
	case "shift":
		result = in.seldomFails(in.shift(args))
	case "unset":
		result = in.seldomFails(in.unset(args))
	case "export", "local", "declare", "typeset", "readonly":
		d := newDeclaration(name)
		in.declareFields(name, &d, args)
		result = in.succeeds()
	case "read":
		result = in.read(args)
	case "mapfile", "readarray":
		result = in.seldomFails(in.mapfile(args))
	case "getopts":
		result = in.getopts(args)
	case "exit", "logout":
		in.exitsWritten++
		in.exit(in.withStatus(args))
		// Bash refuses a second operand, and logout in any but a login shell.
		if (name == "logout" || len(args) > 1) && !in.config.TrustAuthor {
			result = outcome{fail: in.st}
		}
	case "let":
		result = in.let(args)
	case "return":
		result = in.returnFrom(args)
	case "break", "continue":
		result = in.jump(args, name == "break")
	case "eval":
		result = in.eval(args)
	case "source", ".":
		if len(args) > 0 {
			in.noteSourced(args[0])
		}
		if included, found := in.sourceLibrary(args); found {
			return included, true
		}
		if loaded, found := in.sourceInProject(args); found {
			return loaded, true
		}
		result = in.sourceFile(args)
	case "exec":
		result = in.exec(args)
	case "command", "builtin":
		result = in.bypassFunctions(args)
	case "trap":
		result = in.seldomFails(in.setTrap(args))
	case "wait":
		in.assignJobID(args)
		return outcome{}, false // the catalog has the rest
	case "hash":
		if len(args) < 3 || !args[0].Is("-p") {
			return outcome{}, false
		}
		result = in.defineAliases([]value.Field{args[2].With(value.Concat(args[2].Word, value.Text("="), args[1].Word))})
	case "--", "noglob", "nocorrect", "-": // the parser leaves the first after `time`, and the others are zsh's
		result = in.run(args)
	case "print":
		return in.zshPrint(args)
	case "alias":
		result = in.defineAliases(args)
	default:
		return outcome{}, false
	}
	return result, true
}

// assignJobID follows wait -p, which names a variable for the job that has ended.
func (in *interp) assignJobID(args []value.Field) {
	for i, arg := range args[:max(len(args)-1, 0)] {
		if strings.HasPrefix(arg.Prefix(), "-") && strings.HasSuffix(arg.Suffix(), "p") {
			id := &value.Unknown{Name: "the id of a job", Span: in.command, Shape: value.Numeric}
			in.setNamed(args[i+1], value.Value{id.Word()}, in.command)
		}
	}
}

// utility runs a builtin that is also a program, and reports whether name is one.
func (in *interp) utility(name string, args []value.Field) (outcome, bool) {
	switch name {
	case "true":
		return in.surelySucceeds(), true
	case "false":
		return outcome{fail: in.st, certain: true}, true
	case "test", "[":
		return in.either(), true
	case "echo":
		in.noteText(args)
		in.echo(args)
	case "printf":
		in.noteText(args)
		if in.printf(args); mayBeRefused(args) {
			return in.seldomFails(in.succeeds()), true
		}
	case "pwd":
		in.print(in.workingDir().Then(value.Of("\n")))
	default:
		return outcome{}, false
	}
	if in.streams.stdout.kind == discarded {
		return in.seldomFails(in.succeeds()), true // it may be closed
	}
	return in.succeeds(), true
}

// countOperand returns the number that shift, break and continue take.
func countOperand(args []value.Field) int {
	if len(args) == 0 {
		return 1
	}
	count, err := strconv.Atoi(args[0].String())
	if err != nil {
		return -1
	}
	return count
}

func (in *interp) shift(args []value.Field) outcome {
	count, old := countOperand(args), in.lookup(params)
	shifted := &variable{attrs: array, rest: old.rest, shifted: old.shifted}
	switch {
	case count < 0:
		if len(old.elems) > 0 {
			shifted.rest = old.all()
		}
		shifted.shifted++
	case count <= len(old.elems):
		shifted.elems = old.elems[count:]
	case old.rest == nil:
		return in.mayFail()
	default:
		shifted.shifted += count - len(old.elems)
	}
	in.bind(params, shifted)
	for enclosing := in.loop; enclosing != nil; enclosing = enclosing.outer {
		enclosing.shifts = true
	}
	return in.succeeds()
}

// withStatus returns the current state as the outcome that exit or return gives it.
func (in *interp) withStatus(args []value.Field) outcome {
	status := in.status()
	if len(args) > 0 {
		status = value.Value{args[0].Word}
	}
	if text, known := status.Known(); known && text == "0" {
		return in.surelySucceeds()
	} else if sole := status[0].Sole(); known || (sole != nil && sole.Unknown.Shape.Has(value.NonZero)) {
		// A status is taken modulo 256.
		number, _ := strconv.Atoi(text)
		return outcome{fail: in.st, certain: number%256 != 0}
	}
	result := in.mayFail()
	if len(args) == 0 || status[0].String() == "$?" {
		result.ok = result.ok.ruleOut(in.statusFaults...)
	}
	return result
}

func (in *interp) returnFrom(args []value.Field) outcome {
	result := in.withStatus(args)
	switch {
	case in.frame != nil && !in.frame.forked:
		in.frame.returns = in.joinOutcomes(in.frame.returns, result)
	case in.frame != nil || in.config.AnyCaller:
		in.exit(result)
	case in.config.TrustAuthor:
		return result.each((*state).asUnlikely)
	default:
		return outcome{fail: in.st} // it ends only a sourced file
	}
	return outcome{}
}

func (in *interp) eval(args []value.Field) outcome {
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	if len(args) == 0 {
		return in.succeeds()
	}
	return in.evaluate(value.Join(args), "eval")
}

func (in *interp) exec(args []value.Field) outcome {
	for len(args) > 0 && strings.HasPrefix(args[0].Prefix(), "-") {
		if args[0].Is("-a") && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return in.succeeds()
	}
	in.edit().traps = nil
	result := in.runProgram(args)
	in.exit(result)
	if args[0].Sole() != nil || in.st.opts&execfail != 0 {
		return result.each((*state).asUnlikely) // with no words, or under execfail, exec goes on
	}
	return outcome{}
}

func (in *interp) bypassFunctions(args []value.Field) outcome {
	for len(args) > 0 && strings.HasPrefix(args[0].Prefix(), "-") {
		if strings.ContainsAny(args[0].Prefix(), "vV") {
			return in.printProgramPath(args[1:])
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return in.succeeds()
	}
	in.enter()
	defer in.leave()
	return in.runBuiltinOrProgram(args)
}

// printProgramPath implements command -v.
func (in *interp) printProgramPath(names []value.Field) outcome {
	before := in.st
	for _, name := range names {
		found := &value.Unknown{Name: "$(command -v " + name.String() + ")", Span: in.command}
		found.Stands = in.programPath(name).Parts
		in.print(value.Value{value.Concat(found.Word(), value.Text("\n"))})
	}
	return outcome{ok: in.st, fail: before, isPredicate: true}
}
