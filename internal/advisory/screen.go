package advisory

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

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
	look := sync.OnceValues(func() ([]Hit, error) { return screenInTime(s.Path, call) })
	known, _ := s.answers.LoadOrStore(fmt.Sprintf("%q %#v", call.Host, call.Needs), look)
	return known.(answer)()
}

// timeToRead bounds what no size does: the keys of a TOML file cost their square, and a workspace's glob can walk any tree.
const timeToRead = 1500 * time.Millisecond

var errSlow = errors.New("the files that list the packages take too long to read")

// screenInTime gives up on a call's files, but not on the packages that it names.
func screenInTime(path string, call *effect.Call) ([]Hit, error) {
	if _, err := os.Lstat(path); isAbsent(err) {
		return nil, nil
	}
	type answer struct {
		hits []Hit
		err  error
	}
	done, unread := make(chan answer, 1), errSlow
	go func() {
		var a answer
		defer func() {
			if cause := recover(); cause != nil { // the caller's own recovery does not reach here
				a.err = fmt.Errorf("internal error: %v", cause)
			}
			done <- a
		}()
		a.hits, a.err = screenCall(path, call)
	}()
	select {
	case a := <-done:
		return a.hits, a.err
	case <-time.After(timeToRead):
	}
	named := slices.DeleteFunc(slices.Clone(call.Needs), func(need effect.Need) bool { return need.Name == "" })
	if len(named) == len(call.Needs) {
		unread = nil
	}
	hits, err := screenCall(path, &effect.Call{Needs: named})
	return hits, errors.Join(unread, err)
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
	locked := sync.OnceValue(func() map[string][]string { return lockedVersions(packages) })
	var hits []Hit
	seen := map[Hit]bool{}
	for _, p := range packages {
		hit, err := x.screen(p)
		if err != nil {
			return hits, err
		}
		if hit.Kind != 0 && !seen[hit] && !isSettled(p, locked()[p.Name]) {
			hits, seen[hit] = append(hits, hit), true
		}
	}
	return hits, unread
}

func lockedVersions(packages []manifest.Package) map[string][]string {
	versions := map[string][]string{}
	for _, p := range packages {
		if p.IsLocked() {
			versions[p.Name] = append(versions[p.Name], p.Version)
		}
	}
	return versions
}

// isSettled reports whether a lock file has chosen a version for what a manifest asks. That version is screened in its place.
func isSettled(p manifest.Package, locked []string) bool {
	e := ecosystemOf(p)
	return p.File != "" && !p.IsLocked() && slices.ContainsFunc(locked, func(version string) bool { return e.allows(p.Version, version) })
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
