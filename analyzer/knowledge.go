package analyzer

import (
	"iter"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/secret"
)

// A Cache is where a program keeps what it can fetch or build again.
type Cache struct {
	// Variable moves the folder from its place InHome. Either can be empty.
	Variable, InHome string
	// Parts are the paths within the folder that the cache takes, separated by spaces; empty for all of it.
	Parts string
	// Needed is set when the calls may fail if it is missing and they cannot make it.
	Needed bool
}

// Caches returns those of every known program, since a build can run any of them unseen.
func Caches(calls []effect.Call) []Cache {
	var called []*command.Spec
	for i := range calls {
		called = append(called, catalog.Lookup(calls[i].Name()), catalog.Outline(calls[i].Name()))
	}
	var caches []Cache
	for spec := range catalog.Described {
		for _, cache := range spec.About.Caches {
			needed := cache.Need == command.Always || (cache.Need == command.WhenCalled && slices.Contains(called, spec))
			caches = append(caches, Cache{cache.Variable, cache.InHome, cache.Parts, needed})
		}
	}
	return caches
}

// PasswordOptions yields the names of programs and the options by which they take a password, each separated by spaces.
// It is for text that is not known to be a command. A parsed call has its [effect.Call.Passwords].
func PasswordOptions() iter.Seq2[string, string] {
	return func(yield func(programs, options string) bool) {
		for spec := range catalog.Described {
			if spec.About.Passwords != "" && !yield(spec.Names, spec.About.Passwords) {
				return
			}
		}
	}
}

// SettingsWithoutSecrets returns a tool's settings without their tokens and passwords, in a form that the tool still reads.
// The name of the file tells its format.
func SettingsWithoutSecrets(file, text string) string { return secret.Without(file, text) }

// VariableWithoutSecrets returns a variable's value without the logins in its addresses. It is not ok if a secret would remain.
func VariableWithoutSecrets(name, value string) (rest string, ok bool) {
	return secret.ValueWithout(name, value)
}
