package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/index"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A linted script may count on code that cannot be found. The walk goes on as if that code did nothing, so that no
// effect is lost. But each effect that the code could have ruled out, by setting a variable or an option, by checking
// a value or by exiting, names it as its excuse, and its finding is only a note.

// missingCode is a file or function that was not found.
type missingCode struct {
	name string
	// onlyAssigns is set for a file of settings.
	onlyAssigns bool
}

// Given is what a project's settings state of code that cannot be read. The lists hold names or globs.
type Given struct {
	// Variables are set before the script starts.
	Variables []string
	// Exits are functions that end the shell, and Checks those that do unless their arguments are sound.
	Exits, Checks []string
	// Options are the names of those that are on from the start.
	Options []string
}

func (in *interp) missingFile(st *state, load *index.Load) *state {
	if load.IsStandard {
		return st
	}
	in.lacksLibrary = in.lacksLibrary || !load.IsSettings
	return st.lacking(&missingCode{value.Abbreviate(load.Name), load.IsSettings})
}

// lacking keeps the first code that is missing, unless the new one can do more.
func (s *state) lacking(code *missingCode) *state {
	if s.missing != nil && (code.onlyAssigns || !s.missing.onlyAssigns) {
		return s
	}
	s = s.clone()
	s.missing = code
	return s
}

// joinMissing keeps only what both paths lack. A file that is sourced only if it is there sets nothing that can be counted on.
func joinMissing(a, b *missingCode) *missingCode {
	if a == nil || b == nil {
		return nil
	}
	if b.onlyAssigns {
		return b
	}
	return a
}

// callGiven calls a function that the settings describe, and reports whether they do.
func (in *interp) callGiven(name string, args []value.Field) (outcome, bool) {
	switch given := in.config.Given; {
	case matchesName(given.Exits, name):
		in.exitsWritten++
		in.exit(in.mayFail())
		return outcome{}, true
	case matchesName(given.Checks, name):
		in.st = in.st.ruleOut(in.checkedBy(listOf(args))...)
		return in.either(), true
	default:
		return outcome{}, false
	}
}

// mayBeMissingFunction tells a function of unseen code from a program that the catalog lacks.
func (in *interp) mayBeMissingFunction(name string) bool {
	if !in.config.TrustAuthor || in.wrappers > 0 || strings.Contains(name, "/") {
		return false
	}
	if in.st.missing != nil && !in.st.missing.onlyAssigns {
		return true
	}
	program, _ := parse.Shebang(in.source)
	isFragment := program == "" && in.config.Script != nil && in.config.Script.Path != ""
	return (in.lacksLibrary || isFragment) && strings.ContainsAny(name, "_:")
}

func (in *interp) callMissing(name string, args []value.Field) {
	in.st = in.st.lacking(&missingCode{name: "the function " + name})
	if in.excused == nil {
		in.excused = map[*value.Fault]*missingCode{}
	}
	for _, fault := range in.checkedBy(listOf(args)) {
		in.excused[fault] = in.st.missing
	}
}

// checkedBy returns the faults that a function which can exit may be there to catch: those of its arguments, and
// those that the latest test has looked for, if the call is in that test's branch.
func (in *interp) checkedBy(arguments *variable) []*value.Fault {
	var faults []*value.Fault
	if arguments != nil {
		for _, v := range append(slices.Clip(arguments.elems), arguments.rest) {
			// Within a message, a value is only shown.
			faults = append(faults, faultsOf(slices.DeleteFunc(slices.Clone(v), isProse))...)
		}
	}
	for _, name := range namesAmong(arguments) {
		faults = append(faults, faultsOf(in.get(name))...)
	}
	if in.unsure > in.unsureAtTest {
		faults = append(faults, faultsOf(in.lastTested)...)
	}
	return slices.DeleteFunc(faults, in.st.excludes)
}

// namesAmong returns the arguments that can be the names of variables, which a function may look up or assign.
func namesAmong(arguments *variable) []string {
	var names []string
	for i := 0; arguments != nil && i < len(arguments.elems); i++ {
		if name, known := arguments.elems[i].Known(); known && syntax.ValidName(name) {
			names = append(names, name)
		}
	}
	return names
}

func isProse(word value.Word) bool {
	return slices.ContainsFunc(word.Parts, func(p value.Part) bool { return p.Kind == value.Literal && strings.Contains(p.Text, " ") })
}

func faultsOf(v value.Value) []*value.Fault {
	var faults []*value.Fault
	for _, word := range v {
		faults = append(append(faults, word.When), word.EmptyFaults()...)
		for _, part := range word.Parts {
			if part.Kind == value.Hole {
				faults = append(faults, part.Unknown.Splits)
			}
		}
	}
	return slices.DeleteFunc(faults, func(f *value.Fault) bool { return f == nil })
}

// excuseFor returns the name of the missing code that could rule an effect out; empty if there is none.
func (in *interp) excuseFor(e *effect.Effect, cause value.Field) string {
	if code := in.excused[cause.When]; code != nil {
		return code.name
	}
	if fault := cause.When; fault != nil && fault.Kind == effect.Unset && in.isAmbient(fault.Subject) {
		return "the code that sets " + fault.Subject
	}
	missing := in.st.missing
	if missing == nil {
		return ""
	}
	condition := e.Unchecked
	if cause.When != nil {
		condition = e.Condition
	}
	excused := false
	switch {
	case condition == nil:
		excused = cause.Trail.Has(effect.Emptied) || (e.Kind == effect.Run && e.Payload.Origin == effect.FromEnvironment)
	case condition.Kind == effect.Unset:
		excused = cause.When.Parent == nil // arguments are not for a library to set
	case condition.HiddenBy == "|":
		excused = !missing.onlyAssigns
	case condition.HiddenBy == "" && isFailure(condition.Kind):
		excused = !missing.onlyAssigns && in.st.opts&errexit == 0
	}
	if excused {
		return missing.name
	}
	return ""
}

// isFailure reports whether set -e would stop at a condition.
func isFailure(kind effect.ConditionKind) bool {
	return slices.Contains([]effect.ConditionKind{
		effect.Fails, effect.CdFails, effect.MkdirFails, effect.MountFails, effect.CopyFails, effect.WriteFails,
	}, kind)
}

// isAmbient takes a variable as a message names it.
func (in *interp) isAmbient(variable string) bool {
	name := strings.TrimPrefix(variable, "$")
	return in.config.Script != nil && syntax.ValidName(name) && in.config.Script.IsAmbient(name)
}
