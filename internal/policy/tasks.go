package policy

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// The analyzer cannot see into a build, so approving one goes by what it is called.
const (
	buildWords = "build test tests lint check fmt format typecheck types tsc vet clippy compile bench coverage unittest all"
	// otherWords mark a task that does more than its first word says.
	otherWords = "deploy publish release push upload prod production staging live db migrate reset seed drop clean install e2e docker"
)

// buildsOrTests reports whether some project code is a build, a test or a check, run in the workspace and on its files.
func (s Setting) buildsOrTests(e *effect.Effect, calls []effect.Call) bool {
	return len(e.Calls) > 0 && !slices.ContainsFunc(e.Calls, func(call *effect.Call) bool {
		line := withWrappersAndSteps(call, calls)
		// The steps of a makefile are full of such words, and its targets are all named.
		goesByName := !call.Traits.Has(effect.Builds | effect.ManyTasks)
		return !s.isBuild(call) || slices.ContainsFunc(line, s.leavesWorkspace) || (goesByName && slices.ContainsFunc(line, hasOtherTask))
	})
}

func (s Setting) isBuild(call *effect.Call) bool {
	script := call.Script
	if call.Program == "" {
		script = &call.Args[0]
	}
	switch {
	case script != nil:
		return s.namesWorkspaceFile(*script, call.Dir) && isBuildTask(path.Base(script.Text))
	case call.Traits.Has(effect.Builds):
		return true
	default:
		isOther := func(task effect.Word) bool { return task.Unknown || !isBuildTask(task.Text) }
		return (len(call.Tasks) > 0 || call.Traits.Has(effect.ManyTasks)) && !slices.ContainsFunc(call.Tasks, isOther)
	}
}

// withWrappersAndSteps returns a call, those that it runs under, and those that the project's code is seen to run for it.
func withWrappersAndSteps(call *effect.Call, calls []effect.Call) []*effect.Call {
	line := []*effect.Call{call}
	// A shell that is given the command as code is no part of it.
	for outer := call.Wrapper; outer != nil && outer.Span == call.Span; outer = outer.Wrapper {
		line = append(line, outer)
	}
	for i := range calls {
		for outer := calls[i].Wrapper; outer != nil; outer = outer.Wrapper {
			if outer == call {
				line = append(line, &calls[i])
			}
		}
	}
	return line
}

// leavesWorkspace reports whether a call runs elsewhere, or is handed code, a setting or a path from elsewhere.
func (s Setting) leavesWorkspace(call *effect.Call) bool {
	if !s.inWorkspace(call.Dir) || call.Traits.Has(effect.LoadsCode) {
		return true
	}
	// What -o names has an effect, which is judged by itself.
	outputs := slices.DeleteFunc(call.Values("-o"), func(file effect.Word) bool {
		return s.Layout.Zone(file.Text) != effect.Temp && file.Text != "/dev/null"
	})
	words := slices.Clone(call.Args[1:])
	for _, option := range call.Options {
		if option.Value != nil && option.Value.At == option.At {
			words = append(words, *option.Value)
		}
	}
	return slices.ContainsFunc(words, func(word effect.Word) bool {
		isPath := path.IsAbs(word.Text) || effect.Within(word.Text, "..")
		assigns := !word.Dashed && strings.Contains(word.Text, "=") && !call.Args[word.At].Dashed
		isComputed := word.Unknown && word.Origin.Has(effect.FromProgram|effect.FromFile|effect.FromOutsideFile|effect.FromNetwork)
		return assigns || isComputed || (isPath && !s.namesWorkspaceFile(word, call.Dir) && !slices.Contains(outputs, word))
	})
}

func hasOtherTask(call *effect.Call) bool {
	return slices.ContainsFunc(call.Words, func(word string) bool { return wordlist.Has(otherWords, strings.TrimLeft(word, "-")) })
}

func isBuildTask(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return len(parts) > 0 && wordlist.Has(buildWords, parts[0]) &&
		!slices.ContainsFunc(parts, func(part string) bool { return wordlist.Has(otherWords, part) })
}
