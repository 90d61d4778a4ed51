package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var publishPackage = &analyzer.Rule{
	ID: "publish-package", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice:      "try it with --dry-run, and leave the release to a person",
	PlainAdvice: "leave the release to the user",
	Bad:         []string{`npm publish`, `cargo publish`},
	Good:        []string{`npm publish --dry-run`, `cargo package`},
	Analyzer: &analysis.Analyzer{
		Name: "publishpackage", Requires: needsEffects,
		Run: weighed(always(analyzer.Severe), effect.Publish),
		Doc: `publishing or withdrawing a package

Registries do not let a version be replaced, and its users get it at once.`,
	},
}
