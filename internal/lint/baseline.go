package lint

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/report"
)

const (
	baselineVersion = 1
	maxBaselineSize = 256 << 20
)

// A Baseline is the fingerprints of findings that are put up with.
type Baseline map[string]bool

// A BaselineFile is how a Baseline is kept. File and Rule are for people.
type BaselineFile struct {
	Version  int             `json:"version"`
	Findings []baselineEntry `json:"findings"`
}

type baselineEntry struct {
	File        string `json:"file"`
	Rule        string `json:"rule"`
	Fingerprint string `json:"fingerprint"`
}

// Add takes in the findings of a source.
func (b *BaselineFile) Add(source report.Source) {
	for i, fingerprint := range source.Fingerprints() {
		b.Findings = append(b.Findings, baselineEntry{source.PathInRepository(), source.Findings[i].Rule.ID, fingerprint})
	}
}

// Write replaces a file with the baseline.
func (b *BaselineFile) Write(path string) error {
	data, err := json.MarshalIndent(BaselineFile{baselineVersion, append([]baselineEntry{}, b.Findings...)}, "", "  ")
	if err != nil {
		return err
	}
	return textfile.Replace(path, append(data, '\n'), 0o644)
}

// ReadBaseline reads a baseline's file.
func ReadBaseline(path string) (Baseline, error) {
	file, err := textfile.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no baseline %s; add --write-baseline to make it", path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	var kept BaselineFile
	data, err := textfile.Read(file, maxBaselineSize)
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: not a baseline: %w", path, err)
	case kept.Version < 1 || kept.Version > baselineVersion:
		return nil, fmt.Errorf("%s: not a baseline of version %d", path, baselineVersion)
	}
	baseline := Baseline{}
	for _, entry := range kept.Findings {
		baseline[entry.Fingerprint] = true
	}
	return baseline, nil
}

// replacedRules say only that a delete is broad. A hazard at the same word that tells why stands in for them.
var replacedRules = []*analyzer.Rule{{ID: "broad-glob"}, {ID: "wipe-vital"}}

// without also drops a finding that has moved: one for which the baseline has a finding that is no longer there, either
// of its rule at one of its notes, or of a rule that it replaces.
func (b Baseline) without(source report.Source) report.Source {
	if len(b) == 0 || len(source.Findings) == 0 {
		return source
	}
	fingerprints, at := source.Fingerprints(), -1
	wasKnownAs := func(rule *analyzer.Rule, place effect.Span) bool {
		former := report.NewSource(source.Name, source.Text, []analyzer.Finding{{Rule: rule, Span: place}}).Fingerprints()[0]
		return b[former] && !slices.Contains(fingerprints, former)
	}
	source.Findings = slices.DeleteFunc(source.Findings, func(f analyzer.Finding) bool {
		at++
		return b[fingerprints[at]] || slices.ContainsFunc(placesOf(f)[1:], func(place effect.Span) bool { return wasKnownAs(f.Rule, place) }) ||
			slices.ContainsFunc(replacedRules, func(rule *analyzer.Rule) bool { return wasKnownAs(rule, f.Span) })
	})
	return source
}
