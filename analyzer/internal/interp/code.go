package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// startShell makes the current subshell a newly started shell.
func (in *interp) startShell(scope command.Scope) {
	in.generations++
	in.generation, in.dialect, in.frame, in.tested = in.generations, scope.Dialect, nil, 0
	st := in.edit()
	st.opts, st.unseenCodeRan = 0, false
	in.setLetters(scope.ShellOptions, true)
	if len(scope.Params) > 0 {
		in.set("0", value.Value{scope.Params[0].Word}, scope.Params[0].Span)
	}
	in.bind(params, listOf(scope.Params[min(1, len(scope.Params)):]))
}

// evaluate runs text as code in the current shell. runner is what was given the text.
func (in *interp) evaluate(code value.Field, runner string) outcome {
	if lines, known := in.realLines(code); known {
		earlier := len(in.log.effects)
		result := in.evaluateEach(lines, runner)
		// No single line shows what deletions add up to, so those stay generated code as well.
		if !slices.ContainsFunc(in.log.effects[earlier:], func(e effect.Effect) bool { return e.Kind == effect.Delete }) {
			return result
		}
	}
	in.enter()
	defer in.leave()
	outerText, program := in.text, in.program
	defer func() { in.text, in.program = outerText, program }()
	in.program = runner
	in.noteInterpolation(code)
	if sole := code.TrimRight("\n ").Sole(); sole != nil && sole.Unknown.Stands == nil {
		in.runUnseen(code.With(code.TrimRight("\n ")))
		in.edit().unseenCodeRan = true
		if in.config.TrustAuthor && code.Trail.Has(effect.Yielded) {
			in.st = in.st.lacking(&missingCode{name: "the output of " + sole.Unknown.Name, onlyAssigns: true})
		}
		return in.mayFail()
	}
	source := in.encode(code.Word)
	in.spend(len(source)/4 + 4*strings.Count(source, " ")) // parsing costs by the word
	tree := parse.Parse(source, in.dialect, parse.AsBash)
	in.text, in.program = in.locateCode(tree, source, code.Span), ""
	if code.Hedged || code.When != nil {
		in.unsure++
		defer func() { in.unsure-- }()
	}
	start := in.st
	result := in.stmts(tree.File.Stmts)
	if tree.Problem != nil {
		in.st = start
		name := code.With(value.Text("code for " + runner + " that does not parse: " + tree.Problem.Message))
		in.emitNamed(effect.Opaque, name, effect.BuiltAtRunTime, effect.Payload{})
		result = in.joinOutcomes(result, in.mayFail())
	}
	return result
}

// evaluateEach runs lines that come in no known order, and perhaps not all. So none can end the shell before another.
func (in *interp) evaluateEach(lines []value.Field, runner string) outcome {
	for _, line := range lines {
		before := in.st
		if in.st = in.merge(in.evaluate(line, runner)); in.st == nil || line.Hedged {
			in.st = in.join(in.st, before)
		}
	}
	return in.mayFail()
}

// expandAgain runs the substitutions in text that bash expands a second time.
func (in *interp) expandAgain(text value.Field, runner string) {
	if spelled := text.String(); strings.Contains(spelled, "$(") || strings.Contains(spelled, "`") {
		code := text.With(value.Concat(value.Text(": <<END_OF_TEXT\n"), text.Word, value.Text("\nEND_OF_TEXT")))
		in.st = in.merge(in.subshell(func() outcome { return in.evaluate(code, runner) }))
	}
}

// expandSubscript runs the substitutions in the subscript of a variable's name.
func (in *interp) expandSubscript(name value.Field) {
	if _, subscript, found := name.Cut("["); found {
		in.expandAgain(name.With(subscript), "a subscript")
	}
}

// noteInterpolation records each unknown part that becomes code.
func (in *interp) noteInterpolation(code value.Field) {
	// Code that starts with a known command was not meant to come from outside.
	// `set --` is how a script takes back words that it has quoted itself.
	start := strings.TrimSpace(code.Prefix())
	fixed := start != "" && !strings.HasPrefix(start, "set -")
	for i, part := range code.Parts {
		if !in.isUnchecked(part) {
			continue
		}
		if in.config.AnyCaller && !code.Trail.Has(effect.Arithmetic) {
			if code.TrimRight("\n ").Sole() == nil {
				in.notePasting(code.Word, strangers)
			}
			fixed = false // a linted script has a test of its own
			if in.isPastedInScript(code, i) {
				in.emitPasted(code, i, in.program)
				continue
			}
		}
		u := part.Unknown
		name := part.Text
		if u.Payload.Origin.Has(effect.FromNetwork) {
			name = "code from " + u.Payload.Source
		}
		run := code.With(value.Text(name))
		// Text that went through a program may have been quoted by it.
		raw := u.Splits != nil && (!u.Payload.Origin.Has(effect.FromProgram) || u.Payload.Origin.Has(effect.FromNetwork))
		// "$@" is passed on to be parsed, and eval with an assignment is how sh names a variable indirectly.
		meant := u.Shape.Has(value.Several) && !u.Payload.Origin.Has(effect.FromFileName) ||
			isAssignment(start) && !u.Payload.Origin.Has(effect.FromNetwork|effect.FromInput)
		if fixed && raw && !meant {
			run.Word = run.Via(effect.Pasted, in.program, code.Span)
		}
		in.emitNamed(effect.Run, run, effect.BuiltAtRunTime, u.Payload)
	}
}

func isAssignment(code string) bool {
	name, _, assigns := strings.Cut(code, "=")
	return (assigns && syntax.ValidName(name)) || strings.HasPrefix(code, "export") || strings.HasPrefix(code, "local")
}

// runUnseen records that code or a program runs whose text is not known.
func (in *interp) runUnseen(code value.Field) {
	traits := effect.BuiltAtRunTime
	if sole := code.Sole(); sole != nil && sole.Unknown.Shape.Has(value.Setup) {
		traits = 0
	} else if command.IsUnseenFile(code.Word) {
		traits = effect.ProjectCode
	}
	in.emitNamed(effect.Opaque, code.With(value.Text(value.Abbreviate(code.String()))), traits, code.Payload())
	in.printUnknown(code.String())
}

func (in *interp) printUnknown(program string) { in.printUnknownFrom(program, effect.Payload{}, 0) }

func (in *interp) printUnknownFrom(program string, origin effect.Payload, shape value.Shape) {
	if in.streams.stdout.kind == captured || in.streams.stdout.kind == toFile {
		output := &value.Unknown{Name: "$(" + value.Abbreviate(program) + ")", Span: in.command, Shape: shape}
		// What it prints may be made from what it is fed, though hardly so as to show a secret.
		output.Payload = effect.Payload{Origin: effect.FromProgram}.Merge(in.streams.stdin.Payload()).Merge(origin)
		output.Payload.Origin &^= effect.FromSecret | effect.FromEndless
		in.print(value.Value{output.Word()})
	}
}

// minLocated is the shortest code that is looked for beyond the field that names it.
const minLocated = 6

// locateCode finds code in the source, so that its effects keep their positions.
func (in *interp) locateCode(tree *parse.Tree, code string, near effect.Span) *text {
	wanted := strings.TrimRight(code, "\n")
	if at := strings.Index(in.textOf(near), wanted); at >= 0 {
		return &text{tree: tree, base: near.Start + at}
	}
	if len(wanted) >= minLocated && !strings.Contains(wanted, markerLead) {
		// A here-document follows its command; a variable or file is filled before.
		const reach = 1 << 16
		in.spend(reach / 4096)
		if at := strings.Index(in.textOf(effect.Span{Start: near.End, End: near.End + reach + len(wanted)}), "\n"+wanted); at >= 0 {
			return &text{tree: tree, base: near.End + at + 1}
		}
		_, base := in.sourceAt(near.Start)
		from := max(base, near.Start-reach-len(wanted))
		if at := strings.LastIndex(in.textOf(effect.Span{Start: from, End: near.Start}), wanted); at >= 0 {
			return &text{tree: tree, base: from + at}
		}
	}
	return &text{tree: tree, place: &near}
}
