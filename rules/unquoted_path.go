package rules

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var unquotedPath = &analyzer.Rule{
	ID: "unquoted-path", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "quote the expansion",
	Bad: []string{
		`rm -rf $1/cache`,
		"here=$(pwd)\nrm -rf $here/dist",
		`find uploads -mtime +30 | xargs rm -rf`,
		"dir=\"$HOME/Music old\"\nrm -rf $dir",
	},
	Good: []string{
		`rm -rf "$1/cache"`,
		"here=$(pwd)\nrm -rf \"$here/dist\"",
		`find uploads -mtime +30 -print0 | xargs -0 rm -rf`,
		"dirs=\"dist coverage\"\nrm -rf $dirs",
	},
	Analyzer: &analysis.Analyzer{
		Name: "unquotedpath", Requires: needsEffects,
		Run: each(checkUnquotedPath, effect.Delete),
		Doc: `an unquoted value that splits on its way to a recursive delete

The shell splits an unquoted value at its spaces. With dir="$HOME/Music old", rm -rf
$dir deletes ~/Music. The rule reports values that can hold a space: an argument, a
typed answer, a file name and the script's own path. It does not report numbers,
names from mktemp, inherited variables, or lists that are written out in the script.`,
	},
}

func checkUnquotedPath(pass *analysis.Pass, e *effect.Effect) {
	expansion, ok := e.Step(effect.Unquoted)
	if !ok || !e.Target.Recursive {
		return
	}
	if whole, cut := e.Step(effect.CutApart); cut && e.Condition == nil && !e.Target.Zone.Local() {
		message := fmt.Sprintf("%s, since %s splits at the space in %s", e.Action(), expansion.Name, whole.Name)
		reportFix(pass, e, fileHarm(e), message, quoteExpansion(pass, e, expansion))
		return
	}
	// Packages choose the names under /usr, and they choose none with spaces.
	packaged := effect.Within(e.Target.Path, "/usr") || effect.Within(e.Target.Path, "/lib")
	if !e.When(effect.Splits) || packaged || e.Payload.Origin == effect.FromCaller {
		return
	}
	var cause analysis.RelatedInformation
	subject := e.Condition.Subject
	if e.Span.Contains(expansion.Span) && !e.Payload.Origin.Has(effect.FromFileName) {
		subject = expansion.Name
	}
	if !e.Span.Contains(e.Condition.Span) {
		cause = at(e.Condition.Span, "the value comes from here")
	}
	message := fmt.Sprintf("deletes the wrong paths if %s holds a space", subject)
	weight := analyzer.Weight{Confidence: lowIf(hardlySplits(pass, e, expansion) || isDismissed(pass, e.Command, "SC2086"))}
	reportWeighed(pass, e, weight, message, quoteExpansion(pass, e, expansion), cause)
}

// hardlySplits reports whether a value has no spaces in practice, or would only take a neighbour along.
func hardlySplits(pass *analysis.Pass, e *effect.Effect, expansion effect.Step) bool {
	switch origin := e.Payload.Origin; {
	case origin.Has(effect.FromNetwork):
		return expansion.Span != e.Span || !strings.HasPrefix(e.Target.Name, "$") // a version
	case origin.Has(effect.FromFileName):
		after := analyzer.Text(pass, effect.Span{Start: expansion.Span.End, End: e.Span.End})
		isLastName := e.Span.Contains(expansion.Span) && e.Span.Start < expansion.Span.Start && !strings.Contains(after, "/")
		hasPrefix := !e.Span.Contains(expansion.Span) && !strings.HasPrefix(strings.TrimLeft(analyzer.Text(pass, e.Span), `"`), "$")
		folder := e.Target.Place().Folder() // programs choose the names in these two
		return isLastName || hasPrefix || effect.Within(folder, "/etc") || effect.Within(folder, "/var/cache")
	default:
		isInnerName := origin != 0 && !strings.HasPrefix(e.Target.Name, e.Condition.Subject)
		return isInnerName && isIdentifier(e)
	}
}

func quoteExpansion(pass *analysis.Pass, e *effect.Effect, expansion effect.Step) *fix {
	switch text := analyzer.Text(pass, expansion.Span); {
	case expansion.Span == e.Command:
		return advise("use find with -delete or -exec, or separate the names with NUL for xargs -0")
	case text == "$*" || text == "$@":
		return replace(pass, e.Command, expansion.Span, `"$@"`)
	case !e.Span.Contains(expansion.Span) && e.Payload.Origin.Has(effect.FromFileName):
		return advise("loop over a glob, or use find with -exec")
	}
	isRequired := strings.HasSuffix(analyzer.Text(pass, expansion.Span), ":?}")
	if _, ok := variableAt(pass, expansion); (!ok && !isRequired) || !e.Span.Contains(expansion.Span) {
		return nil
	}
	// Before a slash it is a folder. Anywhere else it may be meant as a list or a pattern.
	isFolder := analyzer.Text(pass, effect.Span{Start: expansion.Span.End, End: expansion.Span.End + 1}) == "/"
	return replace(pass, e.Command, expansion.Span, `"`+analyzer.Text(pass, expansion.Span)+`"`).safeIf(isFolder && e.Condition != nil)
}
