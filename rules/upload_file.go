package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var uploadFile = &analyzer.Rule{
	ID: "upload-file", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "have a person confirm the file and where it goes",
	Lift:   analyzer.ByDomain,
	Bad:    []string{`curl -T src.tgz https://example.com/up`, `curl -d @/etc/passwd http://localhost:8080/`},
	Good: []string{
		`curl -d '{"ok":true}' https://example.com/hook`,
		`curl -d @testdata/order.json http://localhost:8080/`,
	},
	Analyzer: &analysis.Analyzer{
		Name: "uploadfile", Requires: needsEffects,
		Run: weighed(weighUploadFile, effect.Upload),
		Doc: `uploading local files

A file that has left the machine cannot be taken back. If the server is on this
machine, only files from outside the project are reported.`,
	},
}

func weighUploadFile(e *effect.Effect) analyzer.Harm {
	foreign := e.Payload.Origin.Has(effect.FromOutsideFile | effect.FromSecret)
	return harmIf(!sendsSecretOut(e) && (foreign || !e.Traits.Has(effect.Loopback)), analyzer.Risky)
}
