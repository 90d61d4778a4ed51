package analyzer

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A Finding is one thing that a rule reports.
type Finding struct {
	Rule       *Rule
	Severity   Severity
	Category   effect.Category
	Harm       Harm
	Confidence Confidence
	// Score is what the finding alone would give the Result.
	Score   int
	Message string
	Span    effect.Span
	// Related points at the causes.
	Related []Note
	// Fix is nil when only the Rule's Advice applies.
	Fix *Fix
	// Effect is nil for a finding about the source as such.
	Effect *effect.Effect
	// File is set when Span and Fix lie in another file of the [Project] than the one that was linted.
	File string
	// Caller is where another file leads to the finding; nil if its own file has it by itself.
	Caller *Note

	accepted bool
}

// Confidence is how sure it is that a finding's harm can happen, and that nobody meant it. It plays no part in a verdict.
type Confidence uint8

// The confidences, least first.
const (
	Low    Confidence = iota + 1 // most authors know of it, or code that was not found may prevent it; in a script it is only Info
	Medium                       // it takes a mishap, such as a command that fails
	High                         // it happens whenever the code is reached
)

func (c Confidence) String() string { return [...]string{"", "low", "medium", "high"}[c] }

// Verdict is what the finding alone would give the Result.
func (f *Finding) Verdict() Verdict { return verdictOf(f.Score) }

// Intended reports whether a script's author can be taken to have meant what
// the finding describes: it is an action short of critical, or a risk that authors commonly accept.
func (f *Finding) Intended() bool {
	return (f.Rule.Class == Action && f.Harm < Critical) || f.accepted
}

// A Note says what part another place plays in a finding.
type Note struct {
	Span    effect.Span
	Message string
	// File is set when Span lies in another file of the [Project] than the one that was linted.
	File string
}

// A Fix is a safer spelling.
type Fix struct {
	Message string
	// Edits are in source order and do not overlap.
	Edits []Edit
	// Unsafe is set when the edits could change what a working script does.
	Unsafe bool
}

// Apply returns the source with the fix made.
func (f *Fix) Apply(source string) string {
	for _, edit := range slices.Backward(f.Edits) {
		source = source[:edit.Span.Start] + edit.Text + source[edit.Span.End:]
	}
	return source
}

// An Edit replaces a span of the source.
type Edit struct {
	Span effect.Span
	Text string
}
