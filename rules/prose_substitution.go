package rules

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var proseSubstitution = &analyzer.Rule{
	ID: "prose-substitution", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:      "use single quotes, or quote the here-document's delimiter: <<'EOF'",
	PlainAdvice: "put the text in single quotes, so that nothing in it runs",
	Bad: []string{
		"git commit -m \"Say when `git reset --hard` is needed\"",
		"cat > HOWTO.md <<EOF\nStart over with $(rm -rf data).\nEOF",
	},
	Good: []string{
		"git commit -m 'Say when `git reset --hard` is needed'",
		"cat > HOWTO.md <<EOF\nWritten on $(date +%F).\nEOF",
	},
	Analyzer: &analysis.Analyzer{
		Name: "prosesubstitution", Requires: needsEffects,
		Run: each(checkProseSubstitution),
		Doc: `a substitution in a message, printed text or here-document that runs a command with effects

In double quotes and in a here-document, the shell runs what stands between
backticks, even if they were meant as Markdown. The command's output then replaces
it in the text. A substitution that only reads something, such as the date or a
version, is not reported.`,
	},
}

func checkProseSubstitution(pass *analysis.Pass, e *effect.Effect) {
	prose, ok := e.Step(effect.InProse)
	if !ok || e.Condition != nil || inCallWithin(e, effect.Substituted) {
		return
	}
	substitution, _ := e.Step(effect.Substituted)
	markdown := strings.HasPrefix(substitution.Name, "`") && (prose.Name == "message" || runsBuild(e))
	switch {
	case prose.Name == "text" && !strings.HasPrefix(substitution.Name, "`"):
	case e.Kind == effect.Opaque && markdown:
		report(pass, e, analyzer.Slight, fmt.Sprintf("runs %s, and puts its output in the %s", substitution.Name, prose.Name))
	case e.Kind.Changes() && e.Target.Zone != effect.Temp:
		message := fmt.Sprintf("%s, since %s in the %s runs", e.Action(), substitution.Name, prose.Name)
		// Whoever writes a redirection in there knows that it runs.
		weight := analyzer.Weight{Harm: harmIf(e.Target.Zone != effect.NoZone, fileHarm(e))}
		weight.Confidence = lowIf(e.Traits.Has(effect.Redirected) && strings.HasPrefix(substitution.Name, "$("))
		reportWeighed(pass, e, weight, message, nil)
	}
}

// runsBuild tells `make clean` from a script of the project, which may well be there to print something.
func runsBuild(e *effect.Effect) bool {
	return e.Traits.Has(effect.ProjectCode) && e.ProgramTraits.Has(effect.RunsTasks)
}
