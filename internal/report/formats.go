// Package report prints results for people and for programs.
package report

import (
	"fmt"
	"io"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// A Format writes the findings of one lint run.
type Format interface {
	Add(Source)
	// End writes what could not be written before all was known.
	End() error
}

// FormatName is the name of a Format.
type FormatName string

func (n FormatName) String() string { return string(n) }

// The names of the formats. Text is the one for people.
const (
	Text       FormatName = "text"
	JSON       FormatName = "json"
	GCC        FormatName = "gcc"
	SARIF      FormatName = "sarif"
	GitHub     FormatName = "github"
	GitLab     FormatName = "gitlab"
	Checkstyle FormatName = "checkstyle"
)

// FormatNames are those of the formats for programs.
var FormatNames = []FormatName{JSON, GCC, SARIF, GitHub, GitLab, Checkstyle}

// NewFormat returns the format of a name. rules and version describe the linter.
func NewFormat(name FormatName, printer Printer, rules []*analyzer.Rule, version string) Format {
	switch out := printer.Out; name {
	case JSON:
		return &jsonFormat{out, []Finding{}}
	case GCC:
		return gccFormat{out}
	case SARIF:
		return &sarifFormat{out: out, rules: rules, version: version, results: []sarifResult{}}
	case GitHub:
		return &githubFormat{out: out}
	case GitLab:
		return &gitlabFormat{out, []gitlabIssue{}}
	case Checkstyle:
		return &checkstyleFormat{out: out}
	default:
		return textFormat{printer}
	}
}

type textFormat struct{ Printer }

func (t textFormat) Add(source Source) { t.Findings(source) }
func (textFormat) End() error          { return nil }

type jsonFormat struct {
	out      io.Writer
	Findings []Finding `json:"findings"`
}

func (j *jsonFormat) Add(source Source) { j.Findings = append(j.Findings, Findings(source)...) }
func (j *jsonFormat) End() error        { return jsonl.Write(j.out, j) }

type gccFormat struct{ out io.Writer }

func (g gccFormat) Add(source Source) {
	for _, f := range source.Findings {
		line, column := source.Position(f.Span.Start)
		place := fmt.Sprintf("%s:%d:%d", source.Name, line, column)
		fmt.Fprintln(g.out, quote.Safe(fmt.Sprintf("%s: %s: %s [%s]", place, level(f.Severity, "note"), shorten(f.Message), f.Rule.ID)))
	}
}

func (gccFormat) End() error { return nil }

// level returns the name of a severity, given the one that a format has for the least.
func level(severity analyzer.Severity, least string) string {
	if severity == analyzer.Info {
		return least
	}
	return severity.String()
}
