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

In command > new, the shell makes the file before the command runs. If the command
fails, the file is empty or cut short. The next line then moves it over the only
good version, or deletes the backup.

Nothing is reported after &&, set -e or a test of the new file. Nor are temporary
files, build output and files that the script has made itself.`,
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
