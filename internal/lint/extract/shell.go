package extract

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// startFor returns the lines that stand for a shell's command line, and whether it is a shell that can be read.
func startFor(words []string) (string, bool) {
	if path.Base(words[0]) == "env" && len(words) > 1 {
		words = words[1:]
	}
	shell := path.Base(words[0])
	lines := []string{"#!/bin/" + shell}
	for _, word := range words[1:] {
		isBundle := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")
		for _, letter := range "euf" {
			if isBundle && strings.ContainsRune(word, letter) {
				lines = append(lines, "set -"+string(letter))
			}
		}
		if wordlist.Has("pipefail errexit nounset", word) {
			lines = append(lines, "set -o "+word)
		}
	}
	return strings.Join(lines, "\n") + "\n", wordlist.Has("bash sh dash ash zsh ksh", shell)
}

// assignUsed sets those of a runner's own variables that some code mentions.
func assignUsed(s *Snippet, code string, isGiven func(name string) (string, bool)) {
	seen := map[string]bool{}
	for _, name := range strings.FieldsFunc(code, func(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') }) {
		if value, given := isGiven(name); given && !seen[name] && syntax.ValidName(name) {
			seen[name] = true
			s.add(name + "=" + value + "\n")
		}
	}
}
