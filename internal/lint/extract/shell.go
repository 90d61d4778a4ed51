package extract

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const shells = "bash sh dash ash zsh ksh"

// startFor returns the lines that stand for a shell's command line, and whether it is a shell that can be read.
func startFor(words []string) (string, bool) {
	if path.Base(words[0]) == "env" && len(words) > 1 {
		words = words[1:]
	}
	shell := strings.TrimSuffix(path.Base(words[0]), ".exe")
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
	return strings.Join(lines, "\n") + "\n", wordlist.Has(shells, shell)
}
