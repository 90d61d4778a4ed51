package host

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// Arguments are the command line of another program. Its methods take the spellings of an option, with spaces between them.
type Arguments []string

// Has reports whether an option is given.
func (a Arguments) Has(spellings string) bool {
	return slices.ContainsFunc(a.beforeDashes(), func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return wordlist.Has(spellings, name)
	})
}

// Values returns those of an option that takes one word.
func (a Arguments) Values(spellings string) []string { return a.values(spellings, false) }

// Lists returns those of an option that takes all the words up to the next.
func (a Arguments) Lists(spellings string) []string { return a.values(spellings, true) }

func (a Arguments) values(spellings string, takesMany bool) (values []string) {
	takes := false
	for _, word := range a.beforeDashes() {
		switch name, joined, isJoined := strings.Cut(word, "="); {
		case isJoined && wordlist.Has(spellings, name):
			values, takes = append(values, joined), false
		case strings.HasPrefix(word, "-"):
			takes = wordlist.Has(spellings, word)
		case takes:
			values, takes = append(values, word), takesMany
		}
	}
	return values
}

func (a Arguments) beforeDashes() []string {
	if end := slices.Index(a, "--"); end >= 0 {
		return a[:end]
	}
	return a
}

// Absolute returns the path that an option or a setting names, from a folder.
func Absolute(dir, name string) string {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		return filepath.Join(Home(), rest)
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}
