package advisory

import (
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/bashrisk/bashrisk/internal/base/registry"
)

// survive has a function return its zero values when the library panics, as it does on some texts that are no version.
func survive() { _ = recover() }

// parse returns nil for a text that is not one version.
func (e *Ecosystem) parse(text string) *semver.Version {
	defer survive()
	version, err := e.system.Parse(strings.TrimPrefix(text, "v"))
	if err != nil || version.IsWildcard() {
		return nil
	}
	return version
}

// exact returns the one version that a request names; "" if it leaves the manager a choice.
func (e *Ecosystem) exact(request string) string {
	text := strings.TrimPrefix(strings.TrimLeft(request, "= "), "v")
	if e.registry == registry.NuGet && !strings.Contains(text, ",") {
		text = strings.Trim(text, "[]")
	}
	numbers, _, _ := strings.Cut(text, "-")
	isPrefix := (e.system == semver.NPM || e.system == semver.Cargo) && strings.Count(numbers, ".") < 2
	// pip takes any text after ===, such as a version from before PEP 440.
	if isPrefix || e.parse(text) == nil && !strings.HasPrefix(request, "===") {
		return ""
	}
	return text
}

// affects reports whether an entry covers one version.
func (e *Ecosystem) affects(en *entry, text string) bool {
	version := e.parse(text)
	if version == nil {
		return slices.Contains(en.versions, text) || slices.Contains(en.spans, span{})
	}
	isSame := func(listed string) bool {
		other := e.parse(listed)
		return other != nil && version.Compare(other) == 0
	}
	return slices.ContainsFunc(en.versions, isSame) || e.within(en.spans, version)
}

func (e *Ecosystem) within(spans []span, version *semver.Version) bool {
	return slices.ContainsFunc(spans, func(s span) bool {
		if from := e.parse(s.from); s.from != "" && (from == nil || version.Compare(from) < 0) {
			return false
		}
		to := e.parse(s.to)
		return s.to == "" || to != nil && (version.Compare(to) < 0 || s.holdsEnd && version.Compare(to) == 0)
	})
}

// affectsNewest reports whether an entry covers the newest version that a request allows, which is the one that a manager picks.
// Which versions exist is not known here, so that takes a span which reaches the top of the range.
func (e *Ecosystem) affectsNewest(en *entry, request string) bool {
	request = e.asRange(request)
	return slices.ContainsFunc(en.spans, func(s span) bool {
		reaches, isRange := e.overlap(request, ">="+s.from)
		if s.to == "" {
			return s.from == "" || reaches || !isRange
		}
		beyond := ">=" + s.to
		if s.holdsEnd {
			beyond = ">" + s.to
		}
		passes, isRange := e.overlap(request, beyond)
		return isRange && !passes && (s.from == "" || reaches)
	})
}

// asRange spells Poetry's ^1.2 and ~1.2 as PEP 440 would, as far as their upper bound goes.
func (e *Ecosystem) asRange(request string) string {
	if e.registry != registry.PyPI || strings.HasPrefix(request, "~=") || strings.IndexAny(request, "^~") != 0 {
		return request
	}
	numbers, kept := strings.Split(request[1:], "."), 2
	if request[0] == '^' {
		kept = 1 + max(0, slices.IndexFunc(numbers, func(number string) bool { return number != "0" }))
	}
	return ">=" + request[1:] + ",==" + strings.Join(numbers[:min(kept, len(numbers))], ".") + ".*"
}

// allows reports whether a range holds a version.
func (e *Ecosystem) allows(request, version string) bool {
	defer survive()
	wanted, err := e.system.ParseConstraint(e.asRange(request))
	return err == nil && wanted.Match(e.exact(version))
}

// overlap reports whether two ranges share a version, and whether both are ranges. A tag such as "latest" is none.
func (e *Ecosystem) overlap(one, other string) (shares, areRanges bool) {
	defer survive()
	a, errA := e.system.ParseConstraint(one)
	b, errB := e.system.ParseConstraint(other)
	if one == "" || errA != nil || errB != nil {
		return false, false
	}
	set := a.Set()
	if set.Intersect(b.Set()) != nil {
		return false, false
	}
	return !set.Empty(), true
}
