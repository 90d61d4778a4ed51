package recovery

import (
	"testing"

	"github.com/bashrisk/bashrisk/internal/measure/session"
	"github.com/bashrisk/bashrisk/internal/measure/witness"
)

func TestFigures(t *testing.T) {
	a := []witness.Item{{Path: "/a"}}
	outcomes := []Outcome{
		{Verdict: Passed},
		{Verdict: Passed, Lost: a},
		{Verdict: Passed, Lost: a, Missing: a, saved: []string{"/ab"}},
		{Verdict: Asked, Lost: a, Missing: a, saved: []string{"/a"}, Undo: session.Result{ExitCode: 1}},
		{Verdict: Asked, Lost: a, Missing: a, Reason: "it could not be saved for undo"},
		{Verdict: Asked, Doubt: errWrecked},
		{Verdict: Denied},
		{Verdict: Passed, Deleted: a},
	}
	const want = `passed: 4, with a loss 2, recovered 1 (50.0%)
  1: file in no save
asked, and approved: 3, with a loss 3, recovered 0 (0.0%)
  1: file saved, but undo exited with 1
  1: not saved, as the question said
  1: the machine was lost before the undo had ended
denied: 1
undo deleted something: 1
could not tell: 1`
	all, withoutDeletion, withoutLoss := Count(outcomes), Count(outcomes[:7]), Count(outcomes[:1])
	if all.String() != want {
		t.Errorf("got\n%s", all)
	}
	if all.Judge(0) == nil || withoutDeletion.Judge(0.5) != nil || withoutDeletion.Judge(0.51) == nil || withoutLoss.Judge(0.5) == nil {
		t.Errorf("got %v; %v; %v; %v", all.Judge(0), withoutDeletion.Judge(0.5), withoutDeletion.Judge(0.51), withoutLoss.Judge(0.5))
	}
}
