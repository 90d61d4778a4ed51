package report

import (
	"cmp"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A Judgement is the JSON form of a checked command.
type Judgement struct {
	Verdict     string    `json:"verdict"`
	Score       int       `json:"score"`
	Complete    bool      `json:"complete"`
	Assumptions []string  `json:"assumptions"`
	Findings    []Finding `json:"findings"`
	Effects     []Effect  `json:"effects"`
}

// A Finding is the JSON form of a finding.
type Finding struct {
	Rule       string `json:"rule"`
	Severity   string `json:"severity"`
	Category   string `json:"category"`
	Class      string `json:"class"`
	Confidence string `json:"confidence"`
	Score      int    `json:"score"`
	Message    string `json:"message"`
	File       string `json:"file"`
	Range
	Related []Related `json:"related,omitempty"`
	Fix     string    `json:"fix,omitempty"`
	// Fixable is "safe" or "unsafe" if lint can make the fix.
	Fixable string `json:"fixable,omitempty"`
}

// A Range is a place in the source. The end is one past the last character.
type Range struct {
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"end_line"`
	EndColumn int `json:"end_column"`
}

// Related is the JSON form of a finding's cause.
type Related struct {
	Message string `json:"message"`
	// File is set if it is not the finding's.
	File string `json:"file,omitempty"`
	Range
}

// An Effect is the JSON form of an effect.
type Effect struct {
	Kind        string   `json:"kind"`
	Category    string   `json:"category"`
	Target      string   `json:"target"`
	Path        string   `json:"path,omitempty"`
	Zone        string   `json:"zone,omitempty"`
	Recursive   bool     `json:"recursive,omitempty"`
	Traits      []string `json:"traits,omitempty"`
	Certainty   string   `json:"certainty"`
	Condition   string   `json:"condition,omitempty"`
	Program     string   `json:"program,omitempty"`
	User        string   `json:"user,omitempty"`
	Host        string   `json:"host,omitempty"`
	Destination string   `json:"destination,omitempty"`
	Resource    Resource `json:"resource,omitzero"`
	Assumptions []string `json:"assumptions,omitempty"`
	Description string   `json:"description"`
	Range
}

// A Resource is the JSON form of a remote resource.
type Resource struct {
	Provider string `json:"provider,omitempty"`
	Kind     string `json:"kind,omitempty"`
	Name     string `json:"name,omitempty"`
}

func rangeOf(source Source, span effect.Span) Range {
	var r Range
	r.Line, r.Column = source.Position(span.Start)
	r.EndLine, r.EndColumn = source.Position(span.End)
	return r
}

// Findings returns the JSON form of a source's findings.
func Findings(source Source) []Finding {
	findings := make([]Finding, len(source.Findings))
	for i, f := range source.Findings {
		findings[i] = Finding{
			Rule: f.Rule.ID, Severity: f.Severity.String(), Category: f.Category.String(), Class: f.Rule.Class.String(),
			Confidence: cmp.Or(f.Confidence, analyzer.High).String(),
			Score:      f.Score, Message: f.Message, File: source.Name, Range: rangeOf(source, f.Span), Fix: advice(&f),
		}
		if f.Fix != nil && len(f.Fix.Edits) > 0 {
			findings[i].Fixable = "safe"
			if f.Fix.Unsafe {
				findings[i].Fixable = "unsafe"
			}
		}
		for _, note := range f.Related {
			findings[i].Related = append(findings[i].Related, Related{note.Message, note.File, rangeOf(source.Of(note), note.Span)})
		}
	}
	return findings
}

// Judge returns the JSON form of a source's whole result.
func Judge(source Source) Judgement {
	effects := make([]Effect, len(source.Effects))
	for i := range source.Effects {
		e := &source.Effects[i]
		effects[i] = Effect{
			Kind: e.Kind.String(), Category: e.Kind.Category().String(), Target: e.Target.Name, Path: e.Target.Path,
			Zone: e.Target.Zone.String(), Recursive: e.Target.Recursive, Traits: e.Traits.Names(),
			Certainty: e.Certainty.String(), Condition: e.Cause(), Program: e.Program, User: e.User, Host: e.Host,
			Destination: e.Destination.Name, Resource: Resource(e.Resource),
			Assumptions: namesOf(e.Assumptions), Description: e.String(), Range: rangeOf(source, e.Span),
		}
	}
	return Judgement{
		Verdict: source.Verdict.String(), Score: source.Score, Complete: source.Complete,
		Assumptions: namesOf(source.Assumptions), Findings: Findings(source), Effects: effects,
	}
}

func namesOf(assumptions []effect.Assumption) []string {
	names := make([]string, len(assumptions))
	for i, a := range assumptions {
		names[i] = a.Name
	}
	return names
}
