// Package catalog is what the analyzer knows of each program. Adding a program
// takes one entry, with its examples, in the table of its family.
//
// Each family is a package below this one, and kit holds what several of them use.
package catalog

import (
	"iter"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/cloud"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/database"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/develop"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/files"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/git"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/network"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/shell"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/system"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/text"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// All yields every program's Spec.
func All() iter.Seq[*command.Spec] {
	return func(yield func(*command.Spec) bool) {
		families := [...][][]command.Spec{
			shell.Tables(), files.Tables(), text.Tables(), system.Tables(), network.Tables(),
			git.Tables(), develop.Tables(), cloud.Tables(), database.Tables(),
		}
		for _, family := range families {
			for _, table := range family {
				for i := range table {
					if !yield(&table[i]) {
						return
					}
				}
			}
		}
	}
}

var (
	searches atomic.Int32
	index    struct {
		once   sync.Once
		byName map[string]*command.Spec
	}
)

// find searches the first few times, since the hook would spend longer on building the index than on using it.
func find(name string) *command.Spec {
	const mostSearches = 12
	if searches.Load() < mostSearches {
		searches.Add(1)
		for spec := range All() {
			if wordlist.Has(spec.Names, name) {
				return spec
			}
		}
		return nil
	}
	index.once.Do(func() {
		index.byName = make(map[string]*command.Spec, 2048)
		for spec := range All() {
			for name := range strings.SplitSeq(spec.Names, " ") {
				index.byName[name] = spec
			}
		}
	})
	return index.byName[name]
}

// Lookup returns the Spec of a program, or nil. A version at the end of the
// name, as in python3.12, is ignored.
func Lookup(name string) *command.Spec {
	if spec := find(name); spec != nil {
		return spec
	}
	if unversioned := strings.TrimRight(name, "0123456789.-"); len(unversioned) > 2 {
		return find(unversioned)
	}
	return nil
}
