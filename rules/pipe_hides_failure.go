package rules

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var pipeHidesFailure = &analyzer.Rule{
	ID: "pipe-hides-failure", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "set -o pipefail before the pipeline",
	Bad:    []string{`tar cf - data | gzip > data.tgz && rm -rf data`, "make | tee build.log\n[ $? -eq 0 ] || exit"},
	Good:   []string{"set -o pipefail\ntar cf - data | gzip > data.tgz && rm -rf data"},
	Analyzer: &analysis.Analyzer{
		Name: "pipehidesfailure", Requires: needsEffects,
		Run: runPipeHidesFailure,
		Doc: `a pipeline that hides a failure from the delete or the test after it

A pipeline has the status of its last command. In tar cf - data | gzip, gzip
succeeds even if tar fails, so neither && nor set -e stops the delete that follows.
A test of $? after tee or a compressor misses the failure in the same way.`,
	},
}

func runPipeHidesFailure(pass *analysis.Pass) (any, error) {
	var reported []effect.Span
	for e := range analyzer.EffectsOf(pass, effect.Delete, effect.DropData) {
		if losesOriginals(e) && e.Unchecked.HiddenBy != "" && !e.Traits.Has(effect.Versioned) {
			checkPipeHidesFailure(pass, e)
			reported = append(reported, e.Unchecked.Span)
		}
	}
	for e := range analyzer.EffectsOf(pass, effect.Write, effect.Append, effect.Create) {
		test, tested := e.Step(effect.StatusTested)
		if failure := e.Unchecked; tested && failure.HiddenBy != "" && !slices.Contains(reported, failure.Span) {
			message := fmt.Sprintf("goes on as if all were well when %s fails, as the pipeline has the status of its last program", failure.Subject)
			report(pass, e, analyzer.Slight, message, at(test.Span, "does not see that failure"))
		}
	}
	return nil, nil
}

func checkPipeHidesFailure(pass *analysis.Pass, e *effect.Effect) {
	message := fmt.Sprintf("%s even if %s fails", e.Action(), e.Unchecked.Subject)
	weight := analyzer.Weight{Harm: fileHarm(e), Confidence: lowIf(isScratch(pass, e))}
	reportWeighed(pass, e, weight, message, nil, at(e.Unchecked.Span, "the pipe hides this status"))
}
