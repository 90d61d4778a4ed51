package rules

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var optionInjection = &analyzer.Rule{
	ID: "option-injection", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:       "put -- before the operands, or start the pattern with ./",
	UsualInTests: true,
	Bad:          []string{`tar czf site.tgz *`},
	Good:         []string{`tar czf site.tgz ./*`, `tar czf site.tgz -- *`},
	Analyzer: &analysis.Analyzer{
		Name: "optioninjection", Requires: needsEffects,
		Run: each(checkOptionInjection, effect.Run),
		Doc: `outside text where a program with code-running options expects an option

The shell replaces a bare * with file names, and a name that starts with a dash is
taken for an option. A file named --checkpoint-action=exec=… thus makes tar run a
command. rsync, git and ssh have such options too. Downloaded text in such a place
is reported only with --all.`,
	},
}

func checkOptionInjection(pass *analysis.Pass, e *effect.Effect) {
	if !e.When(effect.LooksLikeOption) {
		return
	}
	var fix *fix
	if text := analyzer.Text(pass, e.Span); strings.HasPrefix(text, "*") {
		fix = replace(pass, e.Command, e.Span, "./"+text)
	}
	// What a server names is an address or a version, and a server that could name an option could send the code itself.
	weight := analyzer.Weight{Confidence: lowIf(fix == nil || !othersCanAddFiles(pass, e))}
	reportWeighed(pass, e, weight, fmt.Sprintf("%s can be made to run a command if %s", e.Program, e.Condition), fix)
}

// othersCanAddFiles is false for a glob in a folder that the script has entered to pack what it has built there.
func othersCanAddFiles(pass *analysis.Pass, run *effect.Effect) bool {
	for e := range analyzer.EffectsOf(pass) {
		if e.Span == run.Span && e.Target.Zone != effect.NoZone && e.Condition == nil {
			dir := e.Target.Place().Folder()
			isIn := func(top string) bool { return effect.Within(dir, top) }
			isShared := slices.ContainsFunc([]string{"/home", "/srv", "/var/www", "/var/spool"}, isIn)
			return isShared || dir == "/tmp" || dir == analyzer.LayoutOf(pass).Workspace || e.Payload.Origin.Has(effect.FromArgument) ||
				hasWord(e.Target.Name, "upload uploads incoming shared")
		}
	}
	return true
}
