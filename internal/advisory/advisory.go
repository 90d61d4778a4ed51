// Package advisory keeps an index of known malware and critical flaws, built from OSV records, and screens installs against it.
package advisory

import (
	"path/filepath"

	"deps.dev/util/semver"

	"github.com/bashrisk/bashrisk/internal/base/registry"
)

// An Ecosystem is a registry that OSV covers and whose installs the analyzer knows.
type Ecosystem struct {
	// Name is OSV's, in records and in the addresses of its archives.
	Name     string
	registry registry.Registry
	system   semver.System
}

// Ecosystems are those that an index holds. Go orders versions as npm does, and its v1.2 is npm's 1.2: the newest that starts so.
var Ecosystems = [...]Ecosystem{
	{"npm", registry.NPM, semver.NPM},
	{"PyPI", registry.PyPI, semver.PyPI},
	{"crates.io", registry.Crates, semver.Cargo},
	{"Go", registry.Go, semver.NPM},
	{"RubyGems", registry.Gem, semver.RubyGems},
	{"NuGet", registry.NuGet, semver.NuGet},
	{"Packagist", registry.Composer, semver.DefaultSystem},
}

func ecosystemWhere(matches func(*Ecosystem) bool) *Ecosystem {
	for i := range Ecosystems {
		if matches(&Ecosystems[i]) {
			return &Ecosystems[i]
		}
	}
	return nil
}

// key names a package in the index, given its name in normal form.
func (e *Ecosystem) key(name string) string { return string(e.registry) + ":" + name }

// A Kind is what an advisory says of a package. The graver is the greater.
type Kind uint8

// The kinds.
const (
	Critical Kind = iota + 1
	Malware
)

// An entry is what one record says of one package.
type entry struct {
	key, id string
	kind    Kind
	// A version is affected if it is among the versions, or within any of the spans.
	versions []string
	spans    []span
}

// A span runs from one version up to another. Either is empty if there is no bound on that side.
type span struct {
	from, to string
	// holdsEnd is set when to is itself affected.
	holdsEnd bool
}

// FileIn returns the path of the index in bashrisk's folder of state.
func FileIn(state string) string { return filepath.Join(state, "advisories.idx") }
