package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var downloadedCode = &analyzer.Rule{
	ID: "downloaded-code", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "have a person read the file, and run it",
	Bad:    []string{`curl -so /tmp/s.sh https://example.com/s.sh && sh /tmp/s.sh`},
	Good:   []string{`curl -so /tmp/s.sh https://example.com/s.sh && less /tmp/s.sh`},
	Analyzer: &analysis.Analyzer{
		Name: "downloadedcode", Requires: needsEffects,
		Run: weighed(weighDownloadedCode, effect.Run),
		Doc: `running a file that was just downloaded

Saving the code to a file first makes it no safer, unless someone reads the file
before it runs.`,
	},
}

func weighDownloadedCode(e *effect.Effect) analyzer.Harm {
	return harmIf(e.Payload.Origin.Has(effect.FromNetwork) && !hasStep(e, effect.Arithmetic), analyzer.Severe)
}
