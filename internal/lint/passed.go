package lint

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// passedVariables returns those that a project's images, CI jobs, Makefiles and services put in the environment of the
// scripts that they start. Which of them starts which script is seldom plain, so in the author's favour each counts for all.
func passedVariables(paths []string, read func(path string) (string, bool)) []string {
	const mostFiles = 500
	starters := slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !startsScripts(p) })
	var names []string
	for _, file := range starters[:min(len(starters), mostFiles)] {
		text, _ := read(file)
		for line := range strings.Lines(text) {
			names = append(names, variablesOn(line, isYAML(file))...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func isYAML(file string) bool { return wordlist.Has(".yml .yaml", path.Ext(file)) }

func startsScripts(file string) bool {
	file = strings.ToLower(file)
	if isYAML(file) {
		return wordlist.AnyIn("compose workflows/ action gitlab-ci circleci travis pipeline taskfile buildspec cloudbuild", file)
	}
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return wordlist.Has("dockerfile containerfile makefile gnumakefile", stem) || wordlist.Has(".dockerfile .mk .service", path.Ext(file))
}

// variablesOn returns the names that a line sets for other programs: after ENV, ARG, export or Environment=, in a
// list of assignments that goes on from such a line or starts a recipe, or as a key in YAML.
func variablesOn(line string, inYAML bool) (names []string) {
	words := strings.Fields(strings.ReplaceAll(strings.ReplaceAll(line, `"`, ""), "Environment=", "ENV "))
	declares := len(words) > 0 && wordlist.Has("ENV ARG export -", words[0])
	if !declares && !inYAML && !strings.ContainsAny(line[:1], " \t") {
		return nil
	}
	for i, word := range words {
		name, _, assigns := strings.Cut(word, "=")
		if key, isKey := strings.CutSuffix(word, ":"); isKey && inYAML {
			name, assigns = key, true
		}
		if (assigns || (declares && i == 1)) && syntax.ValidName(name) && name == strings.ToUpper(name) {
			names = append(names, name)
		}
	}
	return names
}
