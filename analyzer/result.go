package analyzer

import (
	"go/token"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/position"
)

// A Result is the judgement of one command or script.
type Result struct {
	Verdict Verdict
	// Score runs from 0 to 100, and orders results by reach, reversibility and certainty.
	Score int
	// Complete is false when part of the source, or of a value that it uses, could not be seen into.
	Complete bool
	// Assumptions are the shortcuts that the analysis took, and that can be wrong.
	Assumptions []effect.Assumption
	// Findings are in source order.
	Findings []Finding
	// Effects are in the order in which they would happen.
	Effects []effect.Effect
	// Calls are the programs and builtins that a command would run, and Exported the variables that it would set for them.
	Calls    []effect.Call
	Exported []string
	// Tainted are the files that may hold a download or a secret once a command has run.
	Tainted map[string]effect.Payload

	source string
	file   *token.File
	// reported also holds the findings that others stand for.
	reported []Finding
}

// Revise lets a policy drop, add and score findings anew, and brings the verdict up to date.
// It is shown every finding, also those that Findings leaves out because another says the same.
func (r *Result) Revise(revise func([]Finding) []Finding) {
	r.reported = revise(r.reported)
	r.conclude()
}

func (r *Result) conclude() {
	r.Findings = distinct(slices.Clone(r.reported))
	r.Score = baseScore(r.Effects)
	for i := range r.Findings {
		r.Score = max(r.Score, r.Findings[i].Score)
	}
	r.Verdict = verdictOf(r.Score)
}

// Position returns the line and column, both from 1, of a byte offset in the
// source. Columns count characters, without a byte order mark.
func (r *Result) Position(offset int) (line, column int) {
	offset = min(max(offset, 0), len(r.source))
	at := r.file.Position(Pos(offset))
	lineStart := offset - max(at.Column-1, 0)
	return max(at.Line, 1), position.Column(r.source[lineStart:offset])
}
