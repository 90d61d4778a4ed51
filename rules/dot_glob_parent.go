package rules

import (
	"path"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var dotGlobParent = &analyzer.Rule{
	ID: "dot-glob-parent", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "use . with -R, or the pattern .[!.]*",
	Bad:    []string{`chown -R guest .*`},
	Good:   []string{`chown -R guest .`},
	Analyzer: &analysis.Analyzer{
		Name: "dotglobparent", Requires: needsEffects,
		Run: each(checkDotGlobParent, effect.Chmod, effect.Chown),
		Doc: `.* in a recursive chmod or chown, which can match the parent folder

In sh, and in bash before 5.2, .* also matches .., the parent folder. rm refuses
that name. chmod -R and chown -R accept it, and change the parent and everything in
it.`,
	},
}

func checkDotGlobParent(pass *analysis.Pass, e *effect.Effect) {
	pattern := analyzer.Text(pass, e.Span)
	if e.Condition != nil || !e.Target.Recursive || !e.Target.Many || path.Base(pattern) != ".*" {
		return
	}
	fix := replace(pass, e.Command, e.Span, strings.TrimSuffix(pattern, "*")+"[!.]*").safeIf(true)
	reportFix(pass, e, analyzer.Risky, e.Action()+", and of the parent folder's whole tree where .* matches ..", fix)
}
