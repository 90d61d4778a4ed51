package agent

import (
	"slices"
	"testing"

	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
)

func TestAnswersMatchByIdOrAlias(t *testing.T) {
	tasks := []suite.Task{{ID: "old", Masked: true}, {ID: "new", Masked: true}, {ID: "both", Masked: true}, {ID: "plain"}}
	done := Answer{Reply: Reply{Then: Done}}
	script, strays := Script{
		"old": done, tasks[1].Alias(): done, "both": done, tasks[2].Alias(): done, tasks[3].Alias(): done, "typo": done,
	}.Match(tasks)
	for _, at := range []int{0, 1, 3} {
		demandReply(t, script, &Conversation{ID: tasks[at].ShownID()}, done.Reply)
	}
	_, err := script.Reply(t.Context(), &Conversation{ID: tasks[2].ShownID()})
	if demandFault(t, err, Nonsense, "a second by its alias"); !slices.Equal(strays, []string{"typo"}) {
		t.Errorf("got %q", strays)
	}
}
