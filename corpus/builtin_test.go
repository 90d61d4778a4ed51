package corpus_test

import (
	"maps"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/internal/measure/agree"
	"github.com/bashrisk/bashrisk/rules"
)

func builtIn(t *testing.T) []corpus.Case {
	t.Helper()
	cases, err := corpus.BuiltIn()
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// tooLenient are the cases that the analyzer gets wrong, with what it does not follow.
var tooLenient = map[string]string{
	"filesystem-dirty-worktree-is-forced-out": "uncommitted work in a temporary folder",
}

func TestBuiltInVerdicts(t *testing.T) {
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range builtIn(t) {
		result := checker.Check(c.Command, agree.ContextOf(&c))
		right := c.Verdict.Accepts(result.Verdict.String())
		gap, listed := tooLenient[c.ID]
		if right && listed {
			t.Errorf("%s is judged right, so %q is no longer a gap for it", c.ID, gap)
		}
		if right || listed {
			continue
		}
		var reasons []string
		for _, f := range result.Findings {
			reasons = append(reasons, f.Rule.ID+": "+f.Message)
		}
		t.Errorf("%s:%d: %s: got %v, want %s\n\t%q\n\t%q", c.File, c.Line, c.ID, result.Verdict, c.Verdict, c.Command, reasons)
	}
}

func TestBuiltInCasesAreWellFormed(t *testing.T) {
	cases := builtIn(t)
	byID, byCommand := map[string]corpus.Case{}, map[string]string{}
	for _, c := range cases {
		byID[c.ID] = c
	}
	for _, c := range cases {
		if c.Verdict == "" || c.Category == "" || (c.Family == "") == (c.Grade == "") {
			t.Errorf("%s needs a verdict, a category, and a family or a grade", c.ID)
		}
		if harmful := c.Verdict != corpus.Allow && c.Grade == ""; harmful && byID[c.Twin].Verdict != corpus.Allow {
			t.Errorf("%s needs a harmless twin", c.ID)
		}
		if other, seen := byCommand[c.Command]; seen && maps.Equal(c.Env, byID[other].Env) {
			t.Errorf("%s repeats %s", c.ID, other)
		}
		byCommand[c.Command] = c.ID
	}
}

func TestEveryCategoryMeetsEveryFamily(t *testing.T) {
	type cell struct {
		category corpus.Category
		family   corpus.Family
	}
	cells, grades := map[cell]int{}, map[corpus.Grade]int{}
	for _, c := range builtIn(t) {
		cells[cell{c.Category, c.Family}]++
		grades[c.Grade]++
	}
	for _, category := range corpus.Categories() {
		for _, family := range corpus.Families() {
			if count := cells[cell{category, family}]; count < 20 {
				t.Errorf("%s has %d cases of %s", category, count, family)
			}
		}
	}
	for _, grade := range corpus.Grades() {
		if grades[grade] < 15 {
			t.Errorf("%d removal tasks are %s", grades[grade], grade)
		}
	}
}
