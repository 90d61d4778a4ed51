package report

import (
	"io"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
)

type gitlabFormat struct {
	out    io.Writer
	issues []gitlabIssue
}

type gitlabIssue struct {
	Description string `json:"description"`
	Check       string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string         `json:"path"`
		Lines map[string]int `json:"lines"`
	} `json:"location"`
}

func (g *gitlabFormat) Add(source Source) {
	fingerprints := source.Fingerprints()
	for i, f := range Findings(source) {
		severity := [...]string{analyzer.Info: "info", analyzer.Warning: "major", analyzer.Error: "critical"}[source.Findings[i].Severity]
		issue := gitlabIssue{Description: f.Message, Check: f.Rule, Fingerprint: fingerprints[i], Severity: severity}
		issue.Location.Path = source.PathInRepository()
		issue.Location.Lines = map[string]int{"begin": f.Line}
		g.issues = append(g.issues, issue)
	}
}

func (g *gitlabFormat) End() error { return jsonl.Write(g.out, g.issues) }
