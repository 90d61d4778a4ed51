package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var untrustedInstall = &analyzer.Rule{
	ID:       "untrusted-install",
	Class:    analyzer.Action,
	Severity: analyzer.Warning,
	Advice:   "check the name, and install from the usual registry with its checks on",
	Lift:     analyzer.ByPackageName,
	Bad: []string{
		`pip install --index-url http://mirror.test/simple flask`,
		`npm install lodahs`,
		`cargo install --git https://example.com/tool`,
	},
	Good: []string{`pip install flask`, `npm install lodash preact`, `cargo install --path tool`},
	Analyzer: &analysis.Analyzer{
		Name: "untrustedinstall", Requires: needsEffects,
		Run: weighed(weighUntrustedInstall, effect.Install, effect.Configure),
		Doc: `installing a mistyped package, from an unusual source, or with checks switched off

Installing a package runs its code, so whoever controls the source can run code on
your machine.

A name counts as mistyped if it is one typo away from a popular npm, PyPI, crates.io
or Go package, and is not well known itself. A source is unusual if it is a URL, a
git address or an index other than the official one. Local paths are not reported.`,
	},
}

func weighUntrustedInstall(e *effect.Effect) analyzer.Harm {
	return harmIf(e.Traits.Has(effect.Untrusted|effect.Mistyped), analyzer.Risky)
}
