package rules

import (
	"fmt"
	"path"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var truncateInput = &analyzer.Rule{
	ID: "truncate-input", Class: analyzer.Hazard, Severity: analyzer.Error,
	Advice: "write to another file, and move that into place",
	Bad:    []string{`sort names.txt > names.txt`, `cat list | sed 1d | tee list`},
	Good:   []string{`sort -o names.txt names.txt`, `sed 1d list > list.new && mv list.new list`},
	Analyzer: &analysis.Analyzer{
		Name: "truncateinput", Requires: needsEffects,
		Run: each(checkTruncateInput, effect.Write),
		Doc: `a command that empties the file that it is about to read

The shell truncates a redirection's file before the command starts, and the parts
of a pipeline start together. The content is gone before it is read.`,
	},
}

func checkTruncateInput(pass *analysis.Pass, e *effect.Effect) {
	if read, ok := e.Step(effect.StillRead); ok && !isTerminal(e.Target) {
		harm := max(fileHarm(e), harmIf(!isReplaceable(e.Target.Zone), analyzer.Risky))
		report(pass, e, harm, fmt.Sprintf("empties %s before it is read", e.Target), at(read.Span, "read here"))
	}
}

// isTerminal reports whether a target lies in /dev, or is called what a terminal is, as in a new root or in $TTY.
func isTerminal(target effect.Target) bool {
	name := strings.ToLower(path.Base(target.Name))
	return effect.Within(target.Place().Folder(), "/dev") || name == "console" || hasWord(name, "tty")
}
