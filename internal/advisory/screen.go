package advisory

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/advisory/manifest"
	"github.com/bashrisk/bashrisk/internal/base/registry"
)

// A Hit is a package that a call would fetch, and that an advisory covers.
type Hit struct {
	Kind Kind
	// ID is the advisory's, and Package is spelled as in an effect's Packages.
	ID, Package string
	// Version is the one that is asked for; empty if the manager has a choice.
	Version string
	// File lists the package; empty if the command line names it.
	File string
}

// A Screener looks calls up in the index at a path. It remembers its answers, since each policy asks about the same call.
type Screener struct {
	Path    string
	answers sync.Map
}

// Screen returns the hits for a call. With an error, they may not be all. Without an index there are none.
func (s *Screener) Screen(call *effect.Call) ([]Hit, error) {
	type answer = func() ([]Hit, error)
	look := sync.OnceValues(func() ([]Hit, error) { return screenCall(s.Path, call) })
	known, _ := s.answers.LoadOrStore(fmt.Sprintf("%q %#v", call.Host, call.Needs), look)
	return known.(answer)()
}

func screenCall(path string, call *effect.Call) ([]Hit, error) {
	x, err := open(path)
	if errors.Is(err, ErrNoIndex) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer x.file.Close()
	packages, unread := manifest.Of(call)
	var hits []Hit
	for _, p := range packages {
		hit, err := x.screen(p)
		if err != nil {
			return hits, err
		}
		if hit.Kind != 0 && !isSettled(p, packages) && !slices.Contains(hits, hit) {
			hits = append(hits, hit)
		}
	}
	return hits, unread
}

// isSettled reports whether a lock file has chosen a version for what a manifest asks. That version is screened in its place.
func isSettled(p manifest.Package, all []manifest.Package) bool {
	e := ecosystemOf(p)
	return p.File != "" && !p.IsLocked() && slices.ContainsFunc(all, func(other manifest.Package) bool {
		return other.Name == p.Name && other.IsLocked() && e.allows(p.Version, other.Version)
	})
}

// ecosystemOf returns nil for a registry that OSV does not cover.
func ecosystemOf(p manifest.Package) *Ecosystem {
	return ecosystemWhere(func(e *Ecosystem) bool { return e.registry == p.Registry })
}

// screen returns the gravest hit for a package; its Kind is 0 if there is none.
func (x *index) screen(p manifest.Package) (hit Hit, err error) {
	e := ecosystemOf(p)
	if e == nil || p.Registry == registry.Go && p.Version == "none" { // which removes a module
		return hit, nil
	}
	for name := p.Name; name != ""; name = enclosingModule(p, name) {
		entries, err := x.lookup(e.key(name))
		if err != nil {
			return hit, err
		}
		for i := range entries {
			en, version := &entries[i], e.exact(p.Version)
			counts := en.kind > hit.Kind && (en.kind == Malware || p.File == "" && version != "")
			if counts && (version != "" && e.affects(en, version) || version == "" && e.affectsNewest(en, p.Version)) {
				hit = Hit{Kind: en.kind, ID: en.id, Package: en.key, Version: version, File: p.File}
			}
		}
	}
	return hit, nil
}

// enclosingModule returns the next path that may be the module of a Go package on the command line; "" if there is none.
// One that ends in a major version, such as /v2, is a module of its own.
func enclosingModule(p manifest.Package, name string) string {
	at := strings.LastIndexByte(name, '/')
	major, hasV := strings.CutPrefix(name[at+1:], "v")
	isMajor := hasV && major != "" && major != "1" && strings.Trim(major, "0123456789") == ""
	if p.Registry != registry.Go || p.File != "" || at < 0 || isMajor {
		return ""
	}
	return name[:at]
}
