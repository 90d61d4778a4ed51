package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var unknownTarget = &analyzer.Rule{
	ID: "unknown-target", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "spell the path out, or start it with a known folder",
	Bad:    []string{`rm -rf "$BUILD_DIR"`, `sort data.csv > "$1$OUT"`},
	Good:   []string{`rm -rf "build/$TARGET"`, `out=$(mktemp) && sort data.csv > "$out"`},
	Analyzer: &analysis.Analyzer{
		Name: "unknowntarget", Requires: needsEffects,
		Run: weighed(weighUnknownTarget, effect.Write, effect.Append, effect.Delete, effect.Move),
		Doc: `writing or deleting at a path that only run time can tell

The path starts with a variable that the command does not set, or with the output of
a program. So it could be anywhere.`,
	},
}

func weighUnknownTarget(e *effect.Effect) analyzer.Harm {
	// In > "${LOG:-build.log}" the default is judged, and an override is the user's choice of where to write.
	chosen := hasStep(e, effect.Defaulted) && e.Payload.Origin == effect.FromEnvironment && e.Kind != effect.Delete
	return harmIf(e.Target.Zone == effect.Unknown && !chosen, fileHarm(e))
}
