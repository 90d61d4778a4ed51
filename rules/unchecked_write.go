package rules

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var uncheckedWrite = &analyzer.Rule{
	ID: "unchecked-write", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:       "replace the file only once the command has succeeded: … > new && mv new old",
	UsualInTests: true,
	Bad: []string{
		"jq '.port = 8080' /etc/app.json > /etc/app.json.new\nmv /etc/app.json.new /etc/app.json",
		"cp ~/list ~/list.old || exit\nsort ~/list.old > ~/list\nrm ~/list.old",
	},
	Good: []string{
		`jq '.port = 8080' /etc/app.json > /etc/app.json.new && mv /etc/app.json.new /etc/app.json`,
		"cp ~/list ~/list.old || exit\nsort ~/list.old > ~/list && rm ~/list.old",
	},
	Analyzer: &analysis.Analyzer{
		Name: "uncheckedwrite", Requires: needsEffects,
		Run: each(checkUncheckedWrite, effect.Write, effect.Delete),
		Doc: `a file replaced by the output of a command that may have failed

The shell makes the new file before the command runs. On bad input or a full disk
it stays empty, and the next line puts it in place of the only good version, or
deletes the backup. &&, set -e and a test of the new file are guards. Temporary
files, build output and files that the script has made itself are not reported.`,
	},
}

func checkUncheckedWrite(pass *analysis.Pass, e *effect.Effect) {
	failure := e.Unchecked
	if failure == nil || failure.Kind != effect.WriteFails || (e.Kind == effect.Write && isReplaceable(e.Target.Zone)) {
		return
	}
	message := fmt.Sprintf("replaces %s with an empty or partial file if %s fails", e.Target, failure.Subject)
	if e.Kind == effect.Delete {
		message = fmt.Sprintf("deletes the backup %s even if %s has failed and left the original empty", e.Target, failure.Subject)
	}
	reportFix(pass, e, analyzer.Slight, message, exitOnFailure(pass, failure), at(failure.Span, "nothing checks this"))
}
