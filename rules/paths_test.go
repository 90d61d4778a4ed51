package rules_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/guard/batch"
	"github.com/bashrisk/bashrisk/rules"
)

func checkerOfAllRules(t *testing.T) *analyzer.Checker {
	t.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	return checker
}

// Each line of testdata/paths.txt is a verdict and a command in which it depends on what joins and loops keep.
func TestPossiblePathsAreJudgedAndNoOthers(t *testing.T) {
	table, err := os.ReadFile("testdata/paths.txt")
	if err != nil {
		t.Fatal(err)
	}
	checker := checkerOfAllRules(t)
	for line := range strings.Lines(string(table)) {
		want, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		if want == "" || want == "#" {
			continue
		}
		if result := checker.Check(command, batch.Context("", "", "", nil)); result.Verdict.String() != want {
			t.Errorf("got %v, want %s: %s", result.Verdict, want, strings.TrimSpace(command))
			for _, f := range result.Findings {
				t.Logf("%s: %s", f.Rule.ID, f.Message)
			}
		}
	}
}

func TestLintLeavesImpossiblePathsAlone(t *testing.T) {
	checker := checkerOfAllRules(t)
	const together = "if [ \"$1\" = --inside ]; then root=/; job=finish; else root=${2:?}; job=discard; fi\n"
	for script, wantsFinding := range map[string]bool{
		together + `if [ "$job" = discard ]; then rm -rf "$root"; fi`:                        false,
		together + `if [ "$job" = finish ]; then rm -rf "$root"; fi`:                         true,
		together + `[ "$1" = --inside ] || rm -rf "$root"`:                                   false,
		together + `shift; [ "$1" = --inside ] || rm -rf "$root"`:                            true,
		". ./lib.sh\n" + together + `case $job in discard) rm -rf "$root";; esac`:            false,
		". ./lib.sh\n" + `d=build; if grep -q x f; then d=/; die oops; fi; rm -rf "$d"`:      false,
		". ./lib.sh\n" + `d=build; if grep -q x f; then d=/; announce oops; fi; rm -rf "$d"`: true,
	} {
		findings := checker.Lint("a.sh", script).Findings
		if slices.ContainsFunc(findings, func(f analyzer.Finding) bool { return f.Rule.ID == "wipe-vital" }) != wantsFinding {
			t.Errorf("%s\ngot %v", script, findings)
		}
	}
}

func TestAssumptionsAreReported(t *testing.T) {
	checker := checkerOfAllRules(t)
	flags := func(count int) string {
		text := "o=;"
		for i := range count {
			text += ` [ -f x ] && o="$o -` + strings.Repeat("v", i+1) + `";`
		}
		return text + " git push $o"
	}
	for _, c := range []struct {
		command, want string
		complete      bool
	}{
		{`rm a`, "", true},
		{flags(5), "", true},
		{`for i in {1..100}; do touch f$i; done`, "", true},
		{`d=a; while [ -f x ]; do d=$d/b; done; rm a`, "", true},
		{flags(9), "combinations-sampled", false},
		{`d=a; while [ -f x ]; do d=$d/b; done; touch "$d"`, "value-widened", false},
		{`d=a; while [ -f x ]; do d=$d/b; done; : > "${d%b}"`, "value-widened", false},
		{`rm -r "$d"/*`, "single-fault", true},
		{`cat testdata/id_rsa`, "test-data-is-public", true},
		{`rm "$TMPDIR/a"`, "usual-environment", true},
		{`echo a && d=b; rm "$d"`, "builtin-succeeds", true},
		{`a=(x y); rm "${a[$i]}"`, "array-has-no-gaps", true},
		{`. ./conf; rm a`, "unseen-code-keeps-state", false},
	} {
		result := checker.Check(c.command, batch.Context("", "", "", nil))
		isWanted := func(a effect.Assumption) bool { return a.Name == c.want }
		onEffect := slices.ContainsFunc(result.Effects, func(e effect.Effect) bool { return slices.ContainsFunc(e.Assumptions, isWanted) })
		named := onEffect && slices.ContainsFunc(result.Assumptions, isWanted)
		if result.Complete != c.complete || (c.want == "" && result.Assumptions != nil) || (c.want != "" && !named) {
			t.Errorf("%s: complete %v, on an effect %v, assumptions %v", c.command, result.Complete, onEffect, result.Assumptions)
		}
	}
}
