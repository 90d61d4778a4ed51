package interp

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/drive"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// simpleCommand expands a command's words, and returns what runs it.
func (in *interp) simpleCommand(call *syntax.CallExpr) func() outcome {
	in.unfoldWorkingDir()
	if len(call.Args) == 0 {
		result := in.assignments(call.Assigns)
		in.st = in.merge(result)
		expanded := in.st
		return func() outcome {
			if in.st != expanded {
				return result.each(func(st *state) *state { return st.afterChild(in.st) })
			}
			return result
		}
	}
	if name := call.Args[0].Lit(); (name == "[" || name == "test") && in.callableNamed(name) == nil {
		return func() outcome {
			// Only the substitutions in these count, since the words are expanded before the assignments are made.
			for _, assign := range call.Assigns {
				in.expandOnly(assign)
			}
			return in.testCommand(call.Args[1:], name == "[")
		}
	}
	in.substituted = nil
	lines := in.commandLines(call.Args)
	return func() outcome {
		restore := in.assignForCommand(call.Assigns)
		result := restore(in.runLines(lines))
		in.fillInContents(result.ok)
		in.lastArgument = nil
		if len(lines) == 1 && len(lines[0].fields) > 0 {
			in.lastArgument = value.Value{lines[0].fields[len(lines[0].fields)-1].Word}
		}
		return result
	}
}

func (in *interp) runLines(lines []commandLine) outcome {
	for _, line := range lines {
		if slices.ContainsFunc(line.fields, func(f value.Field) bool { return f.IsLossy() }) {
			in.assume(valueWidened)
		}
	}
	if len(lines) > 1 {
		if first := lines[0].fields; in.overSoftBudget() && len(first) > 0 && (first[0].Is("source") || first[0].Is(".")) {
			// Libraries that source each other by several paths would take exponential time.
			in.assume(combinationsSampled)
			return in.run(first)
		}
		if result, ok := in.callOnce(lines); ok {
			return result
		}
	}
	return in.eachLine(lines, in.run)
}

// run runs an alias, function, builtin or program.
func (in *interp) run(argv []value.Field) outcome {
	if len(argv) == 0 {
		return in.mayFail()
	}
	if argv[0].Hedged || argv[0].When != nil {
		in.unsure++
		defer func() { in.unsure-- }()
	}
	name, _ := argv[0].Known()
	defined := in.callableNamed(name)
	if result, given := in.callGiven(name, argv[1:]); given {
		return result
	}
	start := in.st
	if defined == nil {
		result := in.runBuiltinOrProgram(argv)
		// A flag that is run, as in `while $running`, is a test of its variable.
		if result.certain && argv[0].Trail.Has(effect.Assigned) && !in.config.TrustAuthor {
			result.certain = !start.unseenCodeRan
		}
		return result
	}
	result := in.call(defined, name, listOf(argv[1:]))
	if in.mayBeUndefined(defined, name) {
		in.st = start
		result = in.joinOutcomes(result, in.runBuiltinOrProgram(argv))
	}
	return result
}

func (in *interp) runBuiltinOrProgram(argv []value.Field) outcome {
	if name, known := argv[0].Known(); known {
		before := in.st
		if result, ok := in.builtin(name, argv[1:]); ok {
			in.noteCall(argv, before)
			return result
		}
	}
	return in.runProgram(argv)
}

// runProgram runs a file, as exec does.
func (in *interp) runProgram(argv []value.Field) outcome {
	in.spend(len(argv))
	in.noteCall(argv, in.st)
	in.notePreloads(argv[0])
	if written, ok := in.writtenInPath(argv[0]); ok {
		argv = slices.Concat([]value.Field{written}, argv[1:])
	}
	spelled := argv[0].Spelled()
	if drive.IsNative(spelled.Prefix()) {
		spelled = value.Concat(value.Text("/"), locate.WithSlashes(spelled))
	}
	_, base, hasSlash := spelled.CutLast("/")
	if hasSlash {
		if original, ok := in.originalOf(argv[0]); ok {
			spelled, base = value.Text(original), value.Text(path.Base(original))
		} else if result, ok := in.runFile(argv); ok {
			return result
		}
	}
	name, known := base.Known()
	if !known {
		in.programs, in.lastTraits = in.programs+1, 0
		if !in.config.AnyCaller && (isLookedUp(argv[0]) || (hasSlash && base.HasGlob() && in.isBuilt(argv[0]))) {
			return in.runUnlisted("", argv)
		}
		return in.runUnnamed(argv, hasSlash && !base.HasGlob() && strings.Contains(spelled.Prefix(), "/"))
	}
	if !in.config.TrustAuthor {
		name = catalog.PlainName(name)
	}
	if result, ok := in.runLocator(name, argv); ok {
		return result
	}
	identity := isCatalogued
	if runner := catalog.RunnerOf(spelled.Prefix()); runner != "" {
		name = runner
		argv = slices.Concat(argv[:1], []value.Field{argv[0].With(base)}, argv[1:])
	} else if hasSlash {
		identity = in.identityOf(argv[0], spelled, name)
	}
	if result, ok := in.runAsUtility(identity, name, argv); ok {
		return result
	}
	in.programs, in.lastTraits = in.programs+1, 0
	if spec := in.config.Programs[name]; spec != nil {
		return in.seldomFails(in.runKnown(spec, name, argv))
	}
	isPackaged := strings.Contains(spelled.String(), "node_modules/.bin/") && catalog.IsOfTheSystem(name)
	if spec := catalog.Lookup(name); spec != nil && identity != isOtherProgram && !isPackaged {
		in.noteDoubt(identity, argv[0])
		return in.seldomFails(in.withCredential(name, argv, true, func() outcome { return in.runKnown(spec, name, argv) }))
	}
	if handler := in.callableNamed("command_not_found_handle"); handler != nil && !hasSlash {
		before := in.st
		in.subshell(func() outcome { return in.call(handler, "command_not_found_handle", listOf(argv)) })
		in.st = before
	}
	if result, found := in.callByName(spelled.String(), argv[1:]); found {
		return result
	}
	isFunction := in.mayBeMissingFunction(spelled.String())
	if isFunction {
		in.callMissing(name, argv[1:])
	}
	result := in.withCredential(name, argv, false, func() outcome { return in.runUnlisted(name, argv) })
	if in.config.TrustAuthor && (in.st.unseenCodeRan || isFunction) && isNamedLikeExit(name) {
		result = result.each(func(st *state) *state { return in.assuming(st, exitsByName) })
		in.exit(outcome{fail: result.fail})
		return result.each((*state).asUnlikely)
	}
	return result
}

// runUnnamed runs a program whose name is not known.
func (in *interp) runUnnamed(argv []value.Field, inKnownFolder bool) outcome {
	// In ${CC:-gcc}, the override is the user's choice of the same kind of program.
	if inKnownFolder || (argv[0].Trail.Has(effect.Defaulted) && argv[0].Payload().Origin == effect.FromEnvironment) {
		if !inKnownFolder {
			in.assume(usualEnvironment)
		}
		return in.runUnknownProgram(argv[0])
	}
	before := in.st
	if argv[0].Payload().Origin.Has(effect.FromNetwork) {
		in.noteInterpolation(argv[0])
	}
	in.runUnseen(argv[0])
	result := outcome{ok: in.st, fail: in.st.withOutput(before.out)}
	// An unquoted prefix such as $SUDO or $DRY_RUN may well be empty.
	if _, vanishes := argv[0].Vanished(); vanishes && len(argv) > 1 && !strings.HasPrefix(argv[1].Prefix(), "-") && argv[1].Prefix() != "" {
		in.enter()
		defer in.leave()
		in.st = before
		rest := slices.Clone(argv[1:])
		rest[0].Hedged = true
		if catalog.Lookup(rest[0].String()) != nil {
			in.run(rest)
		}
	}
	return result
}

func (in *interp) runUnknownProgram(name value.Field) outcome {
	return in.runOpaque(name, value.Abbreviate(name.String()), 0, 0)
}

func (in *interp) runOpaque(name value.Field, what string, traits effect.Traits, prints value.Shape) outcome {
	if strings.Contains(name.String(), "/") && !strings.HasPrefix(name.Prefix(), "/") {
		traits |= effect.ProjectCode
	}
	before := in.st
	in.emitNamed(effect.Opaque, name.With(value.Text(what)), traits, effect.Payload{})
	in.lastFallible = effect.Step{Name: value.Abbreviate(name.String()), Span: in.command}
	in.printUnknownFrom(name.String(), effect.Payload{}, prints)
	return outcome{ok: in.st, fail: in.st.withOutput(before.out)}
}

// isNamedLikeExit reports whether a function from an unseen library is named like one that exits.
func isNamedLikeExit(name string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' || r == ':' }) {
		if wordlist.Has("die fatal abort bail panic exit usage fail error err croak barf", word) {
			return true
		}
	}
	return false
}
