package rules

import (
	"path"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// report reports an effect with its causes, and the call that led to it.
func report(pass *analysis.Pass, e *effect.Effect, harm analyzer.Harm, message string, causes ...analysis.RelatedInformation) {
	reportFix(pass, e, harm, message, nil, causes...)
}

func reportFix(
	pass *analysis.Pass, e *effect.Effect, harm analyzer.Harm, message string,
	fix *fix, causes ...analysis.RelatedInformation,
) {
	reportWeighed(pass, e, analyzer.Weight{Harm: harm}, message, fix, causes...)
}

// lowIf returns the confidence of a risk that authors commonly accept if a condition holds, and else leaves it to the effect.
func lowIf(accepted bool) analyzer.Confidence {
	if accepted {
		return analyzer.Low
	}
	return 0
}

func reportWeighed(
	pass *analysis.Pass, e *effect.Effect, weight analyzer.Weight, message string,
	fix *fix, causes ...analysis.RelatedInformation,
) {
	var related []analysis.RelatedInformation
	for _, cause := range causes {
		if cause.Message != "" {
			related = append(related, cause)
		}
	}
	if call, ok := e.Step(effect.Called); ok && !call.Span.Contains(e.Span) {
		related = append(related, at(call.Span, "called here"))
	}
	for _, step := range e.Steps {
		if step.Kind == effect.Wrapped && strings.HasPrefix(step.Name, "/") {
			message += ", in " + path.Base(step.Name)
			break
		}
	}
	diagnostic := analysis.Diagnostic{Message: message, Related: related}
	if fix != nil {
		diagnostic.SuggestedFixes, weight.UnsafeFix = []analysis.SuggestedFix{fix.SuggestedFix}, !fix.safe
	}
	weight.Harm = max(weight.Harm, analyzer.Slight)
	analyzer.ReportWith(pass, e, weight, diagnostic)
}

// at returns a note on a span, or none if the span is not in the source.
func at(span effect.Span, message string) analysis.RelatedInformation {
	if span.End == 0 {
		return analysis.RelatedInformation{}
	}
	return analysis.RelatedInformation{Pos: analyzer.Pos(span.Start), End: analyzer.Pos(span.End), Message: message}
}
