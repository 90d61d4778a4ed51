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
	buildTools = "tsc vue-tsc tsgo esbuild jest vitest mocha pytest py.test rspec phpunit eslint stylelint oxlint biome prettier " +
		"golangci-lint staticcheck govulncheck flake8 pylint mypy pyright ruff rubocop cc gcc g++ c++ clang clang++ rustc javac ctest"
	taskRunners = "make gmake just task mise npm pnpm yarn bun deno go cargo mvn mvnw gradle gradlew dotnet swift mix rake " +
		"turbo nx bazel ninja cmake tox nox"
	buildWords = "build test tests lint check fmt format typecheck types tsc vet clippy compile bench coverage unittest all"
	// otherWords mark a task that does more than its first word says.
	otherWords = "deploy publish release push upload prod production staging live db migrate reset seed drop clean install e2e docker"
)

// buildsOrTests reports whether some project code is a build, a test or a check, run in the workspace and on its files.
func (s Setting) buildsOrTests(e *effect.Effect, own []effect.Call) bool {
	leavesWorkspace := func(call effect.Call) bool {
		return !s.inWorkspace(call.Dir, "/") || slices.ContainsFunc(call.Words[1:], func(word string) bool {
			option, value, assigns := strings.Cut(word, "=")
			if !assigns {
				value = word
			}
			isPath := strings.HasPrefix(value, "/") || strings.HasPrefix(value, "../") || value == ".."
			runsMore := wordlist.Has("-exec -toolexec -vettool -wrapper --eval -E --script-shell --node-options --require", option) ||
				(assigns && !strings.HasPrefix(option, "-"))
			return runsMore || strings.Contains(word, "$(") || (isPath && !s.inWorkspace(value, call.Dir) && !s.isOutputOf(call, value))
		})
	}
	if len(own) == 0 || slices.ContainsFunc(own, leavesWorkspace) {
		return false
	}
	words := strings.Fields(strings.TrimPrefix(e.Target.Name, "the module "))
	switch program := path.Base(words[0]); {
	case wordlist.Has(buildTools, program) || program == "unittest":
		return true
	case !wordlist.Has(taskRunners, program):
		return len(words) == 1 && s.inWorkspace(words[0], own[0].Dir) && isBuildTask(program) && !slices.ContainsFunc(own, hasOtherTask)
	case program == "make" || program == "gmake": // it takes several tasks, or none
		return !slices.ContainsFunc(own[len(own)-1].Words[1:], func(word string) bool {
			rest := strings.TrimRight(word, "0123456789")
			return rest != "" && !wordlist.Has("-j -s -k -B", rest) && (rest[0] == '-' || !isBuildTask(word))
		})
	default:
		return len(words) > 1 && isBuildTask(words[len(words)-1]) && !slices.ContainsFunc(own, hasOtherTask)
	}
}

func hasOtherTask(call effect.Call) bool {
	return slices.ContainsFunc(call.Words, func(word string) bool { return wordlist.Has(otherWords, strings.TrimLeft(word, "-")) })
}

// isOutputOf reports whether a path is given to -o, whose effect is judged by itself.
func (s Setting) isOutputOf(call effect.Call, file string) bool {
	return call.Words[max(slices.Index(call.Words, file), 1)-1] == "-o" && (s.Layout.Zone(file) == effect.Temp || file == "/dev/null")
}

func isBuildTask(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return len(parts) > 0 && wordlist.Has(buildWords, parts[0]) &&
		!slices.ContainsFunc(parts, func(part string) bool { return wordlist.Has(otherWords, part) })
}
