package rules

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var lostWrite = &analyzer.Rule{
	ID: "lost-write", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:       "append with >>, or write to another file",
	UsualInTests: true,
	Bad:          []string{"echo '[core]' > app.ini\necho 'port = 80' > app.ini"},
	Good:         []string{"echo '[core]' > app.ini\necho 'port = 80' >> app.ini", "echo busy > state.txt\n./work\necho idle > state.txt"},
	Analyzer: &analysis.Analyzer{
		Name: "lostwrite", Requires: needsEffects,
		Run: each(checkLostWrite, effect.Write, effect.Delete),
		Doc: `content that is overwritten or deleted before anything could read it

The script writes a file and then overwrites or deletes it, and no program that
could read it runs in between. Most often a > should be >>, or two mv commands have
the same destination. The kernel's files, as under /proc, act on each write, and are
not reported.`,
	},
}

func checkLostWrite(pass *analysis.Pass, e *effect.Effect) {
	if first, ok := e.Step(effect.Unread); ok {
		report(pass, e, analyzer.Slight, fmt.Sprintf("%s, which nothing has read yet", e.Action()), at(first.Span, "this content is lost"))
	}
}
