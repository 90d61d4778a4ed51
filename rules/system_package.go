package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var systemPackage = &analyzer.Rule{
	ID: "system-package", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "install it into the project, or have a person confirm it",
	Lift:   analyzer.ByPackage,
	Bad:    []string{`apt-get install -y jq`, `brew uninstall openssl`},
	Good:   []string{`apt-cache policy jq`, `npm install left-pad`},
	Analyzer: &analysis.Analyzer{
		Name: "systempackage", Requires: needsEffects,
		Run: weighed(weighSystemPackage, effect.Install, effect.Uninstall),
		Doc: `installing or removing packages for the whole machine

Other software on the machine may depend on these packages. Installing a project's
own dependencies is not reported.`,
	},
}

func weighSystemPackage(e *effect.Effect) analyzer.Harm {
	return harmIf(e.Traits.Has(effect.SystemWide), analyzer.Risky)
}
