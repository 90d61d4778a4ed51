package advisory

import (
	"cmp"
	"slices"
	"strings"

	"deps.dev/util/semver"
	cvss30 "github.com/pandatix/go-cvss/30"
	cvss31 "github.com/pandatix/go-cvss/31"
	cvss40 "github.com/pandatix/go-cvss/40"
)

// A record is the part of an OSV record that matters here: https://ossf.github.io/osv-schema/.
type record struct {
	ID        string     `json:"id"`
	Modified  string     `json:"modified"`
	Withdrawn string     `json:"withdrawn"`
	Aliases   []string   `json:"aliases"`
	Summary   string     `json:"summary"`
	Severity  []severity `json:"severity"`
	Affected  []affected `json:"affected"`
	Specific  specific   `json:"database_specific"`
}

type severity struct {
	Score string `json:"score"`
}

// specific is what single databases add. The schema gives these fields no type.
type specific struct {
	Severity   any `json:"severity"`
	CWEs       any `json:"cwe_ids"`
	Categories any `json:"categories"`
}

type affected struct {
	Package struct {
		Ecosystem string `json:"ecosystem"`
		Name      string `json:"name"`
	} `json:"package"`
	Severity []severity `json:"severity"`
	Versions []string   `json:"versions"`
	Ranges   []struct {
		Type   string  `json:"type"`
		Events []event `json:"events"`
	} `json:"ranges"`
	Specific specific `json:"database_specific"`
}

type event struct {
	Introduced   string `json:"introduced"`
	Fixed        string `json:"fixed"`
	LastAffected string `json:"last_affected"`
	Limit        string `json:"limit"`
}

// entries returns what a record adds to an index, and whether it also has a package of another ecosystem, or of unclear versions.
func (r *record) entries() (entries []entry, hasUnusable bool) {
	if r.Withdrawn != "" {
		return nil, false
	}
	// Leaving out the versions that a span covers only saves room, so a huge record need not wait for it.
	whole, comparisons := r.kind(), 100_000
	for i := range r.Affected {
		a := &r.Affected[i]
		kind := max(whole, r.kindOf(a))
		e := ecosystemWhere(func(e *Ecosystem) bool { return strings.EqualFold(e.Name, strings.TrimSpace(a.Package.Ecosystem)) })
		if kind == 0 || e == nil {
			hasUnusable = hasUnusable || kind != 0
			continue
		}
		name := e.registry.Parse(a.Package.Name).Name
		spans, isWhole := e.spansIn(a)
		en := entry{key: e.key(name), id: r.ID, kind: kind, spans: spans}
		if kind == Malware && len(a.Ranges)+len(a.Versions) == 0 {
			en.spans = []span{{}}
		}
		en.versions = slices.DeleteFunc(a.Versions, func(listed string) bool {
			if comparisons -= len(en.spans); comparisons < 0 || len(en.spans) == 0 {
				return false
			}
			version := e.parse(listed)
			return version != nil && e.within(en.spans, version)
		})
		isUsable := name != "" && len(en.spans)+len(en.versions) > 0
		if hasUnusable = hasUnusable || !isUsable || !isWhole; isUsable {
			entries = append(entries, en)
		}
	}
	return entries, hasUnusable
}

// spansIn returns those of a package's ranges of versions, and whether each range has given some.
func (e *Ecosystem) spansIn(a *affected) (all []span, isWhole bool) {
	isWhole = true
	for _, versions := range a.Ranges {
		if versions.Type != "GIT" {
			spans := e.spansOf(versions.Events)
			all, isWhole = append(all, spans...), isWhole && len(spans) > 0
		}
	}
	return all, isWhole
}

// kind is what a record says of all its packages. It is 0 for a flaw that is less than critical.
func (r *record) kind() Kind {
	isMalwareID := func(id string) bool { return strings.HasPrefix(id, "MAL-") }
	saysMalware := func(start string) bool { return strings.HasPrefix(strings.ToLower(r.Summary), start) }
	label, _ := r.Specific.Severity.(string)
	switch {
	case isMalwareID(r.ID), slices.ContainsFunc(r.Aliases, isMalwareID), r.Specific.marksMalware(),
		slices.ContainsFunc([]string{"malware in ", "malicious code in ", "malicious package in "}, saysMalware):
		return Malware
	case strings.EqualFold(label, "critical"), label == "" && slices.ContainsFunc(r.Severity, severity.isCritical):
		return Critical
	default:
		return 0
	}
}

// kindOf is what it says of one package alone.
func (r *record) kindOf(a *affected) Kind {
	switch label, _ := r.Specific.Severity.(string); {
	case a.Specific.marksMalware():
		return Malware
	case label == "" && slices.ContainsFunc(a.Severity, severity.isCritical):
		return Critical
	default:
		return 0
	}
}

func (s severity) isCritical() bool {
	const leastCritical = 9.0
	return s.base() >= leastCritical
}

// marksMalware knows GitHub's weakness "embedded malicious code", and RustSec's category.
func (s specific) marksMalware() bool {
	lists := func(field any, mark string) bool {
		items, _ := field.([]any)
		return slices.Contains(items, any(mark))
	}
	return lists(s.CWEs, "CWE-506") || lists(s.Categories, "malicious")
}

// base returns 0 for a score that is not of CVSS 3 or 4. Version 2 has no rating of critical.
func (s severity) base() float64 {
	if vector, err := cvss31.ParseVector(s.Score); err == nil {
		return vector.BaseScore()
	}
	if vector, err := cvss30.ParseVector(s.Score); err == nil {
		return vector.BaseScore()
	}
	if vector, err := cvss40.ParseVector(s.Score); err == nil {
		return vector.Score()
	}
	return 0
}

// A bound is an event with its version, which is nil for the start of all.
type bound struct {
	event
	version *semver.Version
}

// compare puts the end of one span before a start at the same version, and that start before its own last version.
func (b bound) compare(other bound) int {
	rank := func(b bound) int { return min(len(b.LastAffected), 1) - min(len(b.Fixed), 1) }
	switch {
	case b.version == nil && other.version == nil:
		return 0
	case b.version == nil:
		return -1
	case other.version == nil:
		return 1
	default:
		return cmp.Or(b.version.Compare(other.version), rank(b)-rank(other))
	}
}

// spansOf reads the events of a range, which come in any order. It returns nothing if they cannot be put in order.
func (e *Ecosystem) spansOf(events []event) (spans []span) {
	bounds, limit, isOrdered := e.boundsOf(events)
	if !isOrdered {
		return nil
	}
	isOpen := false
	for _, b := range bounds {
		if limit.version != nil && b.version != nil && b.version.Compare(limit.version) >= 0 {
			break
		}
		switch starts := b.Introduced != ""; {
		case starts && !isOpen && b.version == nil:
			spans = append(spans, span{})
		case starts && !isOpen:
			spans = append(spans, span{from: b.Introduced})
		case !starts && isOpen:
			last := &spans[len(spans)-1]
			last.to, last.holdsEnd = cmp.Or(b.Fixed, b.LastAffected), b.Fixed == ""
		}
		isOpen = b.Introduced != ""
	}
	if isOpen && limit.version != nil {
		spans[len(spans)-1].to = limit.Limit
	}
	return spans
}

// boundsOf sorts the events, and sets the highest limit apart. That has no version if nothing limits the range.
func (e *Ecosystem) boundsOf(events []event) (bounds []bound, limit bound, isOrdered bool) {
	isEndless := false
	for _, ev := range events {
		switch b := (bound{ev, e.parse(cmp.Or(ev.Introduced, ev.Fixed, ev.LastAffected, ev.Limit))}); {
		case ev.Introduced == "0":
			bounds = append(bounds, bound{event: ev})
		case ev.Limit == "*":
			isEndless = true
		case b.version == nil:
			return nil, bound{}, false
		case ev.Limit == "":
			bounds = append(bounds, b)
		case b.compare(limit) > 0:
			limit = b
		}
	}
	if isEndless {
		limit = bound{}
	}
	slices.SortStableFunc(bounds, bound.compare)
	return bounds, limit, true
}
