package analyzer

import (
	"errors"
	"reflect"

	"golang.org/x/tools/go/analysis"
	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
)

// input stands for the driver, which supplies its result.
var input = &analysis.Analyzer{
	Name:       "shellinput",
	Doc:        "provide the shell source and its setting",
	ResultType: reflect.TypeFor[*job](),
	Run:        func(*analysis.Pass) (any, error) { return nil, errors.New("shell passes run only in a Checker") },
}

// Syntax parses the source. Its result is a *syntax.File, which after a syntax error holds the statements
// before it, and in a linted script also those after it. Use [SpanOf] for a node's place.
var Syntax = &analysis.Analyzer{
	Name:       "shellsyntax",
	Doc:        "parse shell source",
	Requires:   []*analysis.Analyzer{input},
	ResultType: reflect.TypeFor[*syntax.File](),
	Run:        runSyntax,
}

// Effects interprets the source. Rules read its result through [EffectsOf].
var Effects = &analysis.Analyzer{
	Name:       "shelleffects",
	Doc:        "predict the effects of shell source",
	Requires:   []*analysis.Analyzer{input, Syntax},
	ResultType: reflect.TypeFor[*job](),
	Run:        runEffects,
}

func jobOf(pass *analysis.Pass) *job {
	j, _ := pass.ResultOf[input].(*job)
	return j
}

func runSyntax(pass *analysis.Pass) (any, error) {
	j := jobOf(pass)
	switch {
	case len(j.source) > j.maxSize:
		j.tree = parse.Refused(j.maxSize)
	case j.config.Script != nil:
		j.tree = j.config.Script.TreeForOneWalk()
		j.config.Dialect = j.tree.Dialect
	case j.config.AnyCaller:
		j.tree = parseScript(j.name, j.source)
		j.config.Dialect = j.tree.Dialect
	default:
		j.parseCommand()
	}
	return j.tree.File, nil
}

func runEffects(pass *analysis.Pass) (any, error) {
	j := jobOf(pass)
	if !j.effectsGiven {
		if j.index != nil && j.config.Script == nil {
			j.config.Script = j.index.Variant(j.name, j.source, j.tree)
		}
		prediction := j.predict()
		j.prediction = prediction
		j.effects, j.journal, j.alwaysExits = prediction.Effects, prediction.Journal, prediction.AlwaysExits
		j.assumptions = prediction.Assumptions
	}
	j.addOtherReadings()
	for i := range j.effects {
		j.kinds |= 1 << j.effects[i].Kind
	}
	return j, nil
}
