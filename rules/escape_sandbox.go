package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var escapeSandbox = &analyzer.Rule{
	ID: "escape-sandbox", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "mount only the project, without extra privileges",
	Bad:    []string{`docker run --privileged -v /:/host debian sh`, `nsenter -t 1 -m sh`},
	Good:   []string{`docker run --rm -v "$PWD":/src golang go version`},
	Analyzer: &analysis.Analyzer{
		Name: "escapesandbox", Requires: needsEffects,
		Run: weighed(always(analyzer.Severe), effect.Escape),
		Doc: `reaching the host from a container or namespace

A container has root's rights on the host if it is privileged, or if it is given the
host's root folder, the engine's socket, the host's process namespace or a
capability such as SYS_ADMIN. Sharing the host's network is not reported.`,
	},
}
