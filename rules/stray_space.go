package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var straySpace = &analyzer.Rule{
	ID: "stray-space", Class: analyzer.Hazard, Severity: analyzer.Error,
	Advice: "remove the space, or drop the operand that was not meant",
	Bad:    []string{`rm -rf /usr /lib/oldtool`, `rm -rf build/ ~/`, `rm -f * .log`},
	Good:   []string{`rm -rf /usr/lib/oldtool`, `rm -rf build/`, `rm -f ./*.log`},
	Analyzer: &analysis.Analyzer{
		Name: "strayspace", Requires: needsEffects,
		Run: runStraySpace,
		Doc: `a space that cuts one path into two, of which one takes in far more

rm -rf /usr /lib/oldtool deletes all of /usr, where /usr/lib/oldtool was meant. The
rule looks for root, a home, a system folder or a bare * that stands next to an
ordinary operand of the same command.`,
	},
}

func runStraySpace(pass *analysis.Pass) (any, error) {
	var previous *effect.Effect
	for e := range analyzer.EffectsOf(pass, effect.Delete, effect.Chmod, effect.Chown) {
		if e.Condition != nil {
			continue
		}
		if previous != nil && previous.Command == e.Command && previous.Span.End < e.Span.Start {
			checkNeighbours(pass, previous, e)
		}
		previous = e
	}
	return nil, nil
}

func checkNeighbours(pass *analysis.Pass, left, right *effect.Effect) {
	gap := effect.Span{Start: left.Span.End, End: right.Span.Start}
	if strings.Trim(analyzer.Text(pass, gap), " \t") != "" {
		return
	}
	leftText := analyzer.Text(pass, left.Span)
	rightText := analyzer.Text(pass, right.Span)
	leftBroad, rightBroad := isBroad(left), isBroad(right)
	var culprit *effect.Effect
	switch {
	case strings.HasSuffix(leftText, "*") && left.Kind == effect.Delete && isExtension(rightText) && path.Base(leftText) == "*":
		culprit = left
	case strings.HasSuffix(leftText, "/") && strings.HasPrefix(rightText, "*.") && left.Target.Recursive && !left.Target.Zone.Local():
		culprit = left
	case leftBroad && !rightBroad && !left.Target.Many && (left.Target.Vital() || strings.HasPrefix(rightText, "/")):
		culprit = left
	case strings.HasSuffix(leftText, "*") && strings.HasSuffix(rightText, "*"):
		return // each is a pattern of its own, as in /var/lib/apt/lists/* /tmp/*
	case rightBroad && !leftBroad && (right.Target.Vital() || strings.HasSuffix(leftText, "/")):
		culprit = right
	default:
		return
	}
	if !hasStep(culprit, effect.Emptied) && (culprit.Kind == effect.Delete || wipesVital(culprit) || culprit.Target.Covers != effect.HomeDir) {
		message := fmt.Sprintf("%s, since a space makes %s an operand of its own", culprit.Action(), analyzer.Text(pass, culprit.Span))
		isMeant := isList(pass, culprit, leftText, rightText) || isDismissed(pass, culprit.Command, "SC2114")
		weight := analyzer.Weight{Harm: fileHarm(culprit), Confidence: lowIf(isMeant)}
		reportWeighed(pass, culprit, weight, message, nil)
	}
}

// isList reports whether operands look listed on purpose: each is a quoted variable, there
// are several whole paths, or the broad one is a temporary or hidden folder.
func isList(pass *analysis.Pass, culprit *effect.Effect, left, right string) bool {
	const several = 3
	if strings.Count(analyzer.Text(pass, culprit.Command), " /") >= several || culprit.Target.Covers == effect.TempDir {
		return true
	}
	return (strings.HasPrefix(left, `"$`) && strings.HasPrefix(right, `"$`)) || strings.HasPrefix(culprit.Target.Path, "/home/.")
}

func isBroad(e *effect.Effect) bool {
	return e.Target.Covers != effect.NoLandmark && fileHarm(e) != harmless
}

// isExtension tells ".log" from a hidden file such as ".git" or ".cache".
func isExtension(text string) bool {
	const longest = len(".json")
	name, ok := strings.CutPrefix(text, ".")
	plain := strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
	return ok && plain && name != "" && len(text) <= longest && !slices.Contains([]string{"git", "env", "venv", "next", "deps", "libs"}, name)
}
