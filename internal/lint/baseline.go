package lint

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/report"
)

const (
	baselineVersion = 1
	maxBaselineSize = 256 << 20
)

// A Baseline is the fingerprints of findings that are put up with.
type Baseline map[string]bool

// A baselineFile is how a Baseline is kept. Only the fingerprints decide what it hides.
type baselineFile struct {
	Version  int             `json:"version"`
	Findings []baselineEntry `json:"findings"`
}

type baselineEntry struct {
	File        string `json:"file"`
	Rule        string `json:"rule"`
	Fingerprint string `json:"fingerprint"`
}

// A NewBaseline collects the findings of a run, to be written.
type NewBaseline struct {
	findings []baselineEntry
	// linted are the files whose earlier entries it replaces.
	linted map[string]bool
}

// Add takes in the findings of a source, which may have none.
func (b *NewBaseline) Add(source report.Source) {
	file := source.PathInRepository()
	if b.linted == nil {
		b.linted = map[string]bool{}
	}
	// A file that has only what its callers cause may not have been linted itself.
	if len(source.Findings) == 0 || slices.ContainsFunc(source.Findings, func(f analyzer.Finding) bool { return f.Caller == nil }) {
		b.linted[file] = true
	}
	for i, fingerprint := range source.Fingerprints() {
		b.findings = append(b.findings, baselineEntry{file, source.Findings[i].Rule.ID, fingerprint})
	}
}

// Write saves the baseline. It keeps the earlier entries of the files that are still there and were not linted, and counts them.
func (b *NewBaseline) Write(path string) (kept int, err error) {
	earlier, err := readBaselineFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	top, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	if root, found := host.RepositoryRoot(top); found {
		top = root
	}
	current := fingerprintsOf(b.findings)
	entries := slices.DeleteFunc(earlier.Findings, func(entry baselineEntry) bool {
		file := filepath.FromSlash(entry.File)
		if !filepath.IsAbs(file) {
			file = filepath.Join(top, file)
		}
		_, err := os.Lstat(file)
		return b.linted[entry.File] || current[entry.Fingerprint] || errors.Is(err, fs.ErrNotExist)
	})
	data, err := json.MarshalIndent(baselineFile{baselineVersion, append(append([]baselineEntry{}, entries...), b.findings...)}, "", "  ")
	if err != nil {
		return 0, err
	}
	return len(entries), textfile.Replace(path, append(data, '\n'), 0o644)
}

// ReadBaseline reads a baseline's file.
func ReadBaseline(path string) (Baseline, error) {
	kept, err := readBaselineFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no baseline %s; add --write-baseline to make it", path)
	} else if err != nil {
		return nil, err
	}
	return fingerprintsOf(kept.Findings), nil
}

func fingerprintsOf(entries []baselineEntry) Baseline {
	baseline := Baseline{}
	for _, entry := range entries {
		baseline[entry.Fingerprint] = true
	}
	return baseline
}

func readBaselineFile(path string) (kept baselineFile, err error) {
	file, err := textfile.Open(path)
	if err != nil {
		return kept, err
	}
	defer file.Close()
	data, err := textfile.Read(file, maxBaselineSize)
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	switch {
	case err != nil:
		return kept, fmt.Errorf("%s: not a baseline: %w", path, err)
	case kept.Version < 1 || kept.Version > baselineVersion:
		return kept, fmt.Errorf("%s: not a baseline of version %d", path, baselineVersion)
	}
	return kept, nil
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
