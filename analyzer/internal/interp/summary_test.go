package interp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/effecttest"
	"github.com/bashrisk/bashrisk/analyzer/internal/interp"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
)

// busy returns commands without effects that take at least so many steps.
func busy(steps int) string { return strings.Repeat(": a b c d e f g h\n", steps/10) }

func approximately(source string, approximate bool) (effects string, assumptions []string) {
	prediction := interp.Run(source, parse.Parse(source, parse.Bash, parse.AsBash), interp.Config{
		Layout: effect.Layout{Home: "/home/dev", Workspace: "/work"}, Cwd: "/work", Approximate: approximate, TrustAuthor: approximate,
	})
	for _, a := range prediction.Assumptions {
		assumptions = append(assumptions, a.Name)
	}
	return effecttest.Summary(prediction.Effects), assumptions
}

func TestShortcutsForCostlyScripts(t *testing.T) {
	costly, spent, coarse, overBudget := busy(2_000), busy(21_000), busy(50_000), busy(380_000)
	const again = "opaque this further call of f"
	const together = `if [ -t 0 ]; then d=a t=0; else d=b t=1; fi; [ $t = 1 ] && rm $d`
	for _, c := range []struct{ name, source, exact, approximate, assumption string }{
		{"a cheap function is walked again", `f() { rm $1; }; f a; f b; f a`, "delete a; delete b", "delete a; delete b", ""},
		{
			"a costly one is reused for the same arguments", "f() {\n" + costly + "rm $1; }; f a; f b; f a",
			"delete a; delete b", "delete a; delete b; " + again, "summary-reused",
		},
		{
			"a spent one is walked again while the script is cheap", "f() {\n" + spent + "rm $1; }; f a; f b",
			"delete a; delete b", "delete a; delete b", "",
		},
		{
			"and later reused for any arguments", coarse + coarse + "f() {\n" + spent + "rm $1; }; f a; f b",
			"delete a; delete b", "delete a; " + again, "summary-reused",
		},
		{
			"a reused call assigns what the first did", "f() {\n" + costly + "d=b; }; f; d=a; f; rm $d",
			"delete b", again + "; delete b", "summary-reused",
		},
		{
			"a reused call does not repeat the branch of the first",
			"f() {\n" + costly + "[ -t 0 ] && d=a || d=b; }; f; [ $d = a ] || exit; f; rm $d",
			"may delete a; may delete b", again + "; may delete a; may delete b", "summary-reused",
		},
		{
			"nothing hides behind a reused exit", "f() {\n" + costly + "exit; }; (f); f; rm a",
			"", again + "; may delete a", "summary-reused",
		},
		{"coarse joins keep every path", coarse + together, "may delete b", "may delete a; may delete b", "joins-coarsened"},
		{
			"a late loop is walked once, and what it assigns counts", overBudget + `d=a; while [ -t 0 ]; do rm $d/x; d=b; done; rm $d`,
			"may delete a/x; may delete b/x; may delete a; may delete b", "may delete a/x; may delete a; may delete b", "loop-walked-once",
		},
		{
			"a late call takes the newest definition", overBudget + `if [ -t 0 ]; then f() { rm a; }; else f() { rm b; }; fi; f`,
			"delete a; delete b", "delete b", "oldest-forgotten",
		},
		{
			"the items of a late loop are walked together", overBudget + `for d in a b; do rm $d; done; [ $d = c ] && rm c`,
			"delete a; delete b", "may delete a; may delete b; may delete c", "loop-walked-once",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, assumed := approximately(c.source, false); got != c.exact || slices.Contains(assumed, c.assumption) {
				t.Errorf("exactly: got %q assuming %v, want %q", got, assumed, c.exact)
			}
			got, assumed := approximately(c.source, true)
			if got != c.approximate || (c.assumption != "" && !slices.Contains(assumed, c.assumption)) {
				t.Errorf("approximately: got %q assuming %v, want %q", got, assumed, c.approximate)
			}
		})
	}
}

func TestSummariesKeepACallTreeWithinTheLimit(t *testing.T) {
	var source strings.Builder
	for i := range 40 {
		fmt.Fprintf(&source, "f%d() { f%[2]d a; f%[2]d b; }\n", i, i+1)
	}
	if got, _ := approximately(source.String()+"f0; rm last", true); !strings.HasSuffix(got, "delete last") {
		t.Errorf("got %q", got)
	}
}
