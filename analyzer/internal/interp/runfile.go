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

// originalOf returns the installed program that the source has linked or copied to a path.
func (in *interp) originalOf(program value.Field) (string, bool) {
	if !in.st.world.HasNotes() {
		return "", false
	}
	for _, place := range in.places(program, true) {
		original, _ := place.Exact()
		if f := in.noteAt(place.Key()); f != nil && len(f.Text) == 1 && command.IsUnseenFile(f.Text[0]) {
			original = f.Text.Payload().Source
		} else if f != nil {
			continue
		}
		if strings.HasSuffix(path.Dir(original), "bin") && path.IsAbs(original) {
			return original, true
		}
	}
	return "", false
}

// writtenInPath returns the file that a bare name finds, if the source has both written it and put its folder on PATH.
// A function of a sourced file is found in the same way.
func (in *interp) writtenInPath(program value.Field) (value.Field, bool) {
	name, known := program.Known()
	if in.st.funcs != nil && in.callableNamed(sourcedFunctions+name) != nil {
		return program.With(value.Text(sourcedFunctions + name)), true
	}
	if _, assigned := in.names.Find("PATH"); !assigned || !in.st.world.HasNotes() || !known || strings.Contains(name, "/") {
		return program, false
	}
	for _, dir := range in.get("PATH")[0].Records(":") {
		candidate := program.With(dir.Under(program.Word))
		for _, place := range in.places(candidate, false) {
			if f := in.noteAt(place.Key()); f != nil && (f.Text != nil || f.Link != nil) {
				return candidate, true
			}
		}
	}
	return program, false
}

// runFile runs a file that the source has written, and reports whether it has.
// Any other file is looked into, and then left to count as a program.
func (in *interp) runFile(argv []value.Field) (outcome, bool) {
	if name, isSourced := strings.CutPrefix(argv[0].Prefix(), sourcedFunctions); isSourced {
		return in.callSourced(name, argv), true
	}
	var contents value.Value
	if in.st.world.HasNotes() {
		contents = in.content(argv[0], false)
	}
	if contents == nil || len(contents) == 1 && command.IsUnseenFile(contents[0]) {
		in.followProgram(argv)
		return outcome{}, false
	}
	var result outcome
	start := in.st
	for _, content := range contents {
		in.st = start
		code := argv[0].With(content)
		program, options := parse.Shebang(content.Prefix())
		dialect, isShell := parse.DialectOf(program)
		if spec := catalog.Lookup(program); spec != nil && !isShell {
			result = in.joinOutcomes(result, in.runKnown(spec, program, handedTo(program, options, argv)))
			continue
		}
		if (program != "" && !isShell) || content.Prefix() == "" {
			if payload := content.Payload(); payload.Origin.Has(effect.FromNetwork) {
				in.noteInterpolation(code)
			}
			result = in.joinOutcomes(result, in.runUnknownProgram(argv[0]))
			continue
		}
		result = in.joinOutcomes(result, in.subshell(func() outcome {
			in.startShell(command.Scope{Dialect: dialect, Params: argv})
			return in.evaluate(code, argv[0].String())
		}))
	}
	return result, true
}

// handedTo returns the command that the kernel makes of a script whose first line names a program.
func handedTo(program string, options []string, argv []value.Field) []value.Field {
	line := []value.Field{argv[0].With(value.Text(program))}
	for _, option := range options {
		line = append(line, argv[0].With(value.Text(option)))
	}
	return append(line, argv...)
}

func (in *interp) sourceFile(args []value.Field) outcome {
	if len(args) == 0 {
		return in.mayFail()
	}
	in.touch(effect.Read, args[0], access{})
	contents := in.content(args[0], false)
	var result outcome
	start := in.st
	for _, content := range contents {
		in.st = start
		if command.IsUnseenFile(content) {
			in.followSourced(args)
			in.emitNamed(effect.Opaque, args[0], effect.ProjectCode, effect.Payload{})
			in.edit().unseenCodeRan = true
			result = in.joinOutcomes(result, in.mayFail())
			continue
		}
		var arguments *variable
		if len(args) > 1 {
			arguments = listOf(args[1:])
		}
		code := args[0].With(content)
		result = in.joinOutcomes(result, in.inFrame(&frame{}, arguments, func() outcome { return in.evaluate(code, "source") }))
	}
	return result
}
