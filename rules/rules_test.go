package rules_test

import (
	"slices"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/rules"
)

var (
	checker = newChecker()
	project = analyzer.Context{Home: "/home/dev", Workspace: "/home/dev/project", Env: map[string]string{"USER": "dev"}}
)

func newChecker() *analyzer.Checker {
	c, err := analyzer.New(rules.All()...)
	if err != nil {
		panic(err)
	}
	return c
}

// lint returns what bashrisk lint shows by default.
func lint(script string) *analyzer.Result {
	result := checker.Lint("example.sh", script)
	result.Findings = slices.DeleteFunc(result.Findings, func(f analyzer.Finding) bool { return f.Intended() })
	return result
}

// analyze treats an action's example as a command, and any other as a script.
func analyze(rule *analyzer.Rule, example string) *analyzer.Result {
	if rule.Class == analyzer.Action {
		return checker.Check(example, project)
	}
	return lint(example)
}

func findingsOf(rule *analyzer.Rule, result *analyzer.Result) []analyzer.Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f analyzer.Finding) bool { return f.Rule != rule })
}

func messages(findings []analyzer.Finding) []string {
	list := make([]string, len(findings))
	for i, f := range findings {
		list[i] = f.Rule.ID + ": " + f.Message
	}
	return list
}

func TestExamples(t *testing.T) {
	for _, rule := range checker.Rules() {
		t.Run(rule.ID, func(t *testing.T) {
			if rule.Advice == "" || rule.Explanation() == "" || (len(rule.Bad) == 0) != (len(rule.Good) == 0) {
				t.Error("the rule lacks advice, an explanation or a twin for its examples")
			}
			for _, bad := range rule.Bad {
				result := analyze(rule, bad)
				if len(findingsOf(rule, result)) == 0 {
					t.Errorf("%q is not reported: %q", bad, messages(result.Findings))
				}
				checkFixes(t, bad, result)
			}
			for _, good := range rule.Good {
				if result := analyze(rule, good); len(result.Findings) > 0 {
					t.Errorf("%q is reported: %q", good, messages(result.Findings))
				}
			}
		})
	}
}

func TestEveryBuiltInRuleHasExamples(t *testing.T) {
	for _, rule := range rules.All() {
		// What is the only copy depends on a disk, which an example does not have.
		if len(rule.Bad) == 0 && rule.ID != "only-copy" {
			t.Errorf("%s has no example", rule.ID)
		}
	}
}

// checkFixes demands that each fix leaves valid source with fewer findings of its rule.
func checkFixes(t *testing.T, source string, result *analyzer.Result) {
	t.Helper()
	for _, f := range result.Findings {
		if f.Fix == nil || len(f.Fix.Edits) == 0 {
			continue
		}
		fixed := source
		for _, edit := range slices.Backward(f.Fix.Edits) {
			fixed = fixed[:edit.Span.Start] + edit.Text + fixed[edit.Span.End:]
		}
		after := analyze(f.Rule, fixed)
		broken := slices.ContainsFunc(after.Findings, func(f analyzer.Finding) bool { return f.Rule.Class == analyzer.Input })
		if broken || len(findingsOf(f.Rule, after)) >= len(findingsOf(f.Rule, result)) {
			t.Errorf("the fix for %s gives %q, with %q", f.Rule.ID, fixed, messages(after.Findings))
		}
	}
}
