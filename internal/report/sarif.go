package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
)

// MaxSARIFResults is how many results GitHub takes in one run. It refuses the whole of a file that has more.
const MaxSARIFResults = 25_000

// LeftOutOfSARIF says what became of more findings than that.
func LeftOutOfSARIF(findings int) string {
	return fmt.Sprintf("left out %d of %d findings: SARIF holds the worst %d, since GitHub takes no more; --format json has all",
		findings-MaxSARIFResults, findings, MaxSARIFResults)
}

type sarifFormat struct {
	out     io.Writer
	rules   []*analyzer.Rule
	version string
	results []sarifResult
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

type sarifArtifact struct {
	URI string `json:"uri"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	} `json:"physicalLocation"`
	Message sarifText `json:"message,omitzero"`
}

type sarifReplacement struct {
	Deleted  sarifRegion `json:"deletedRegion"`
	Inserted sarifText   `json:"insertedContent"`
}

type sarifChange struct {
	Artifact     sarifArtifact      `json:"artifactLocation"`
	Replacements []sarifReplacement `json:"replacements"`
}

type sarifFix struct {
	Description sarifText     `json:"description"`
	Changes     []sarifChange `json:"artifactChanges"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Related      []sarifLocation   `json:"relatedLocations,omitempty"`
	Fixes        []sarifFix        `json:"fixes,omitempty"`
	Fingerprints map[string]string `json:"partialFingerprints"`

	severity analyzer.Severity
	score    int
}

// sarifMessage keeps brackets from being read as a link, and braces as a placeholder.
func sarifMessage(text string) string {
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(text)
}

func (s *sarifFormat) Add(source Source) {
	file := artifactOf(source)
	region := func(span effect.Span) sarifRegion {
		r := rangeOf(source, span)
		return sarifRegion{r.Line, r.Column, r.EndLine, r.EndColumn}
	}
	location := func(id int, note analyzer.Note) sarifLocation {
		l, r := sarifLocation{ID: id, Message: sarifText{sarifMessage(note.Message)}}, rangeOf(source.Of(note), note.Span)
		l.Physical.Artifact, l.Physical.Region = file, sarifRegion{r.Line, r.Column, r.EndLine, r.EndColumn}
		if note.File != "" {
			l.Physical.Artifact = artifactOf(source.Of(note))
		}
		return l
	}
	fingerprints, hashes := source.Fingerprints(), lineHashes(source.Text)
	for i, f := range source.Findings {
		result := sarifResult{
			RuleID: f.Rule.ID, RuleIndex: slices.Index(s.rules, f.Rule), Level: level(f.Severity, "note"),
			Message: sarifText{sarifMessage(f.Message)}, Locations: []sarifLocation{location(0, analyzer.Note{Span: f.Span})},
			Fingerprints: map[string]string{"bashrisk/v1": fingerprints[i]}, severity: f.Severity, score: f.Score,
		}
		if line := region(f.Span).StartLine; line <= len(hashes) {
			result.Fingerprints["primaryLocationLineHash"] = hashes[line-1]
		}
		for n, note := range f.Related {
			result.Related = append(result.Related, location(n+1, note))
			result.Message.Text += fmt.Sprintf("; [%s](%d)", sarifMessage(note.Message), n+1)
		}
		if f.Fix != nil && len(f.Fix.Edits) > 0 {
			change := sarifChange{Artifact: file}
			for _, edit := range f.Fix.Edits {
				change.Replacements = append(change.Replacements, sarifReplacement{region(edit.Span), sarifText{edit.Text}})
			}
			result.Fixes = []sarifFix{{sarifText{sarifMessage(f.Fix.Message)}, []sarifChange{change}}}
		}
		s.results = append(s.results, result)
	}
}

type sarifRule struct {
	ID            string            `json:"id"`
	Short         sarifText         `json:"shortDescription"`
	Full          sarifText         `json:"fullDescription"`
	Help          sarifText         `json:"help"`
	Configuration map[string]string `json:"defaultConfiguration"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications"`
}

// limited returns the worst results if there are too many, and then an invocation that says so.
func (s *sarifFormat) limited() ([]sarifResult, []sarifInvocation) {
	if len(s.results) <= MaxSARIFResults {
		return s.results, nil
	}
	slices.SortStableFunc(s.results, func(a, b sarifResult) int {
		return cmp.Or(cmp.Compare(b.severity, a.severity), cmp.Compare(b.score, a.score))
	})
	notice := sarifNotification{"warning", sarifText{LeftOutOfSARIF(len(s.results))}}
	return s.results[:MaxSARIFResults], []sarifInvocation{{true, []sarifNotification{notice}}}
}

func (s *sarifFormat) End() error {
	type driver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	type run struct {
		Tool        map[string]driver `json:"tool"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
		Invocations []sarifInvocation `json:"invocations,omitempty"`
	}
	type document struct {
		Schema  string `json:"$schema"`
		Version string `json:"version"`
		Runs    []run  `json:"runs"`
	}
	tool := driver{Name: "bashrisk", Version: s.version}
	for _, rule := range s.rules {
		const longestDescription = 1000
		explanation := strings.Join(strings.Fields(rule.Explanation()), " ")
		tool.Rules = append(tool.Rules, sarifRule{
			ID:            rule.ID,
			Short:         sarifText{rule.Summary()},
			Full:          sarifText{head(explanation, longestDescription)},
			Help:          sarifText{explanation + "\n\nFix: " + rule.Advice},
			Configuration: map[string]string{"level": level(rule.Severity, "note")},
		})
	}
	only := run{Tool: map[string]driver{"driver": tool}, ColumnKind: "unicodeCodePoints"}
	only.Results, only.Invocations = s.limited()
	return jsonl.Write(s.out, document{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []run{only}})
}

func artifactOf(source Source) sarifArtifact {
	address := url.URL{Path: source.PathInRepository()}
	if strings.HasPrefix(address.Path, "/") {
		address.Scheme = "file"
	}
	return sarifArtifact{address.String()}
}
