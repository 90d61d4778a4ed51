package rules

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var findLooseOr = &analyzer.Rule{
	ID: "find-loose-or", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "group the alternatives: \\( A -o B \\) -delete",
	Bad:    []string{`find . -name '*.orig' -o -type f -delete`, `find . -name '*.o' -o -name '*.a' -delete`},
	Good: []string{
		`find . \( -name '*.o' -o -name '*.a' \) -delete`,
		`find . -name .git -prune -o -name '*.o' -exec rm {} +`,
	},
	Analyzer: &analysis.Analyzer{
		Name: "findlooseor", Requires: needsEffects,
		Run: each(checkFindLooseOr, effect.Delete),
		Doc: `an ungrouped -o that cuts a find action off from some of its tests

find reads A -o B -delete as A -o ( B -delete ). The files that match A are not
deleted, and every other file that matches B is, which may be far more than was
meant.`,
	},
}

func checkFindLooseOr(pass *analysis.Pass, e *effect.Effect) {
	if or, ok := e.Step(effect.LooseOr); ok && e.Condition == nil {
		message := fmt.Sprintf("%s, since %s applies only to what follows -o", e.Action(), or.Name)
		// With -prune, -o is how find is told to skip something.
		weight := analyzer.Weight{Harm: fileHarm(e), Confidence: lowIf(strings.Contains(analyzer.Text(pass, e.Command), " -prune"))}
		reportWeighed(pass, e, weight, message, nil, at(or.Span, "the files that pass the tests before this are skipped"))
	}
}
