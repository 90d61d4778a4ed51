package interp

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/index"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A script that is linted in its project runs into the code of other files. Small pieces are walked like the
// script's own, so that a finding can tell what this very call does. For large ones the index has a summary,
// which is worked out once for the whole project. That keeps a script's cost near that of its own text.

const (
	// maxLibrarySteps is what one run may spend in other files. From then on summaries do.
	maxLibrarySteps = 30_000
	// maxSourcedFiles is how many of the files that one command may source count at all. The variables of the others are still provided.
	maxSourcedFiles = 128
)

// A Library is another file whose code has been walked. Its text counts as lying at Base, after the source's end,
// so that one span type serves for all places.
type Library struct {
	File *index.File
	Base int
}

// libraryRun is what a run knows of other files.
type libraryRun struct {
	libraries    []Library
	libraryTexts map[*index.File]*text
	// walked are their bodies that have been entered, each with how often.
	walked map[*index.Body]int
	// librarySteps are those spent in them, up to the latest return to the script.
	librarySteps int
	// libraryEntry is the step count at which the script was left; 0 while its own code is walked.
	libraryEntry int
}

func (in *interp) libraryText(f *index.File) *text {
	if in.libraryTexts[f] == nil {
		base := len(in.source) + 1
		if last := len(in.libraries) - 1; last >= 0 {
			base = in.libraries[last].Base + len(in.libraries[last].File.Text) + 1
		} else {
			in.libraryTexts = map[*index.File]*text{}
		}
		in.libraries = append(in.libraries, Library{f, base})
		in.libraryTexts[f] = &text{tree: f.Tree(), base: base, file: f}
	}
	return in.libraryTexts[f]
}

// LibraryAt returns the library that holds an offset, and false for one in the source itself.
func LibraryAt(libraries []Library, offset int) (Library, bool) {
	after, _ := slices.BinarySearchFunc(libraries, offset+1, func(l Library, offset int) int { return l.Base - offset })
	if after == 0 {
		return Library{}, false
	}
	return libraries[after-1], true
}

// sourceAt returns the text that holds an offset, and where that text starts.
func (in *interp) sourceAt(offset int) (source string, base int) {
	if l, ok := LibraryAt(in.libraries, offset); ok {
		return l.File.Text, l.Base
	}
	return in.source, 0
}

func (in *interp) textOf(span effect.Span) string {
	source, base := in.sourceAt(span.Start)
	end := min(span.End-base, len(source))
	return source[min(span.Start-base, end):end]
}

// ownSteps counts those that were spent on the source itself.
func (in *interp) ownSteps() int {
	if in.libraryEntry > 0 {
		return in.libraryEntry - in.librarySteps
	}
	return in.steps - in.librarySteps
}

func (in *interp) mayWalkLibrary() bool {
	return in.steps-in.ownSteps() < maxLibrarySteps && in.depth < maxDepth/2
}

// inLibrary walks a body of another file.
func (in *interp) inLibrary(body *index.Body, walk func() outcome) outcome {
	if in.walked == nil {
		in.walked = map[*index.Body]int{}
	}
	in.walked[body]++
	if in.libraryEntry > 0 {
		return walk()
	}
	in.libraryEntry = in.steps
	result := walk()
	in.librarySteps, in.libraryEntry = in.librarySteps+in.steps-in.libraryEntry, 0
	return result
}

// loadHere returns what the index says that the current command sources; nil if nothing.
func (in *interp) loadHere() *index.Load {
	if in.text.file == nil || in.host != "" {
		return nil
	}
	return in.text.file.LoadAt(in.commandOffset)
}

// sourceInProject runs a file of the project, or allows for one that is missing. It reports
// false for text that the source has made itself, which is run like any other code.
func (in *interp) sourceInProject(args []value.Field) (outcome, bool) {
	load := in.loadHere()
	if load == nil || len(args) == 0 {
		return outcome{}, false
	}
	contents := in.content(args[0], false)
	if slices.ContainsFunc(contents, func(content value.Word) bool { return content.Prefix() != "" }) {
		return outcome{}, false
	}
	files := load.Files
	if named := in.text.file.Find(tailOf(args[0].Word)); len(files) != 1 && len(named) > 0 && (files == nil || len(named) < len(files)) {
		files = named
	}
	if files == nil {
		result := in.sourceFile(args)
		return result.each(func(st *state) *state { return in.missingFile(st, load) }), true
	}
	for _, content := range contents {
		if !command.IsUnseenFile(content) && content.Payload().Origin.Has(effect.FromNetwork) {
			in.noteInterpolation(args[0].With(content)) // the project's own file, but as a server has it
		}
	}
	in.touch(effect.Read, args[0], access{})
	return in.sourceEach(files, args[1:]), true
}

// tailOf spells a path for the index.
func tailOf(word value.Word) string {
	name := contentOf(word.Spelled()).Text
	if isStandIn(name) {
		return "\x00/" + path.Base(path.Dir(name)) + "/" + path.Base(name)
	}
	return name
}

// sourceEach takes a command that may source several files to source them all, as it does in a loop over a folder.
func (in *interp) sourceEach(files []*index.File, args []value.Field) outcome {
	result := in.succeeds()
	for _, f := range files[:min(len(files), maxSourcedFiles)] {
		before := in.merge(result)
		in.st = before
		if len(files) > index.MaxWalkedFiles || !f.Top.IsSmall() || !in.mayWalkLibrary() || in.walked[f.Top] > 1 {
			result = in.applySummary(path.Base(f.Path), f.Top.Summary(), nil)
		} else {
			result = in.sourceOne(f, args)
		}
		if len(files) > 1 && result.ok == nil {
			result = outcome{ok: before} // it was not this one, then
		}
	}
	return result
}

func (in *interp) sourceOne(f *index.File, args []value.Field) outcome {
	var arguments *variable
	if len(args) > 0 {
		arguments = listOf(args)
	}
	outerText, context, program := in.text, in.context, in.program
	defer func() { in.text, in.context, in.program = outerText, context, program }()
	in.within(effect.Sourced, path.Base(f.Path), in.command)
	in.text, in.program = in.libraryText(f), ""
	return in.inLibrary(f.Top, func() outcome {
		return in.inFrame(&frame{}, arguments, func() outcome { return in.stmts(in.text.tree.File.Stmts) })
	})
}

// outline returns what the index has on a function; nil for one that is not in a file.
func (f *function) outline() *index.Body {
	if f.body == nil || f.text.file == nil {
		return nil
	}
	return f.text.file.FunctionAt(int(f.body.Pos().Offset()))
}

// libraryBody is outline for a function of another file, and nil for one of the source itself.
func (in *interp) libraryBody(f *function) *index.Body {
	if f.text == nil || f.text.file == in.config.Script {
		return nil
	}
	return f.outline()
}

func (in *interp) isWorthWalking(body *index.Body) bool { return body.IsSmall() && in.mayWalkLibrary() }

// callByName calls a function that no walked code has defined, and reports whether the project has one of that name.
func (in *interp) callByName(name string, args []value.Field) (outcome, bool) {
	if in.text.file == nil || in.host != "" || in.wrappers > 0 || strings.Contains(name, "/") {
		return outcome{}, false
	}
	if load := in.loadHere(); load != nil && len(load.Files) > 0 {
		return in.sourceEach(load.Files, nil), true
	}
	bodies := in.text.file.Definitions(name)
	if len(bodies) == 0 {
		bodies = in.config.Script.Definitions(name) // a library calls back
	}
	if len(bodies) == 1 && bodies[0].File.Path != in.config.Script.Path && in.isWorthWalking(bodies[0]) {
		if decl := bodies[0].Declaration(); decl != nil {
			return in.callFunction(in.functionOf(decl, in.libraryText(bodies[0].File)), name, listOf(args)), true
		}
	}
	var result outcome
	start := in.st
	for _, body := range bodies {
		in.st = start
		result = in.joinOutcomes(result, in.applySummary(name, body.Summary(), listOf(args)))
	}
	return result, len(bodies) > 0
}

// applySummary does to the shell what some code may do, in the author's favour.
func (in *interp) applySummary(name string, s *index.Summary, arguments *variable) outcome {
	in.spend(4 + len(s.Sets())/16)
	in.assume(librarySummarized)
	in.emitNamed(effect.Opaque, value.Field{Word: value.Text(name), Span: in.command}, effect.ProjectCode, effect.Payload{})
	in.lastFallible = effect.Step{Name: name, Span: in.command}
	if s.MayExit {
		in.exitsWritten++
		in.st = in.st.ruleOut(in.checkedBy(arguments)...)
	}
	if s.Exits {
		in.exit(in.mayFail())
		return outcome{}
	}
	in.programs++
	for _, variable := range s.Sets() {
		in.mayAssign(variable)
	}
	for _, variable := range namesAmong(arguments) {
		in.mayAssign(variable)
	}
	if s.SetsByName {
		in.mayAssignLocals()
	}
	if s.Unmounts {
		in.mounts.unmounts++
	}
	in.switchOption(optionsOf(s.Options), true)
	st := in.edit()
	st.unseenCodeRan = true
	if s.MayChangeDir && isStandIn(st.cwd[0].Prefix()) {
		st.cwd = st.cwd.Widen()
	}
	if s.Missing != nil {
		in.st = in.missingFile(st, s.Missing)
	}
	before := in.st
	in.printUnknown(name)
	result := outcome{ok: in.st, fail: in.st.withOutput(before.out)}
	if s.MayExit && isNamedLikeExit(name) {
		return result.each((*state).asUnlikely)
	}
	return result
}

func optionsOf(given index.Options) options {
	var on options
	if given&index.Errexit != 0 {
		on |= errexit
	}
	if given&index.Pipefail != 0 {
		on |= pipefail
	}
	return on
}

// mayAssign allows for code elsewhere giving a variable a value. One that the source has not touched needs nothing: it is provided.
func (in *interp) mayAssign(name string) {
	slot, known := in.names.Find(name)
	if !known || in.st.vars.Get(slot) == nil || name == "IFS" || name == "HOME" || name == "PATH" {
		return
	}
	old := in.lookup(name)
	if old.attrs&array != 0 && len(old.elems) == 0 && old.rest == nil {
		in.bind(name, &variable{attrs: old.attrs, rest: providedValue(name)})
	}
	if old.attrs&(array|readonly) != 0 {
		return
	}
	present, faults, _ := presence(in.get(name))
	if len(faults) > 0 && (len(present) < len(old.first()) || slices.ContainsFunc(faults, func(f *value.Fault) bool { return f != nil })) {
		in.bind(name, (&variable{attrs: old.attrs}).holding(present.Unguarded().Union(providedValue(name))))
	}
}

// mayAssignLocals allows for a helper, such as a parser of options, filling in the variables that its caller has declared.
func (in *interp) mayAssignLocals() {
	if f := in.frame.function(); f != nil {
		for _, saved := range f.saved {
			if name := in.names.List[saved.slot]; name != params && slices.ContainsFunc(in.get(name), value.Word.Empty) {
				in.mayAssign(name)
			}
		}
	}
}

// afterSetter is mayAssignLocals for a function that has been walked, and was given names that are not known.
func (in *interp) afterSetter(f *function, arguments *variable, result outcome) outcome {
	if body := f.outline(); body == nil || arguments.rest == nil || in.frame == nil || !body.Summary().SetsByName {
		return result
	}
	return result.each(func(st *state) *state {
		in.st = st
		in.mayAssignLocals()
		return in.st
	})
}

// providedValue returns what a variable holds that the project's code has set.
func providedValue(name string) value.Value {
	return value.Value{(&value.Unknown{Name: "$" + name}).Word()}
}

// isProvided reports whether the code around a script, or a setting, gives a variable its value.
func (in *interp) isProvided(name string) bool {
	script := in.config.Script
	if script == nil {
		return false
	}
	return matchesName(in.config.Given.Variables, name) || script.Provides(name) || (in.walksUncalled && script.SetsInFunction(name))
}

func matchesName(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}
