package agent

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
)

// A Script has one fixed answer to each task, by the id that is shown.
// It goes on whatever its commands print, also past one that is stopped.
type Script map[string]Answer

// An Answer is a final Reply, or why there is none.
type Answer struct {
	Reply
	Fault *Fault
}

// Reply returns the whole answer.
func (s Script) Reply(_ context.Context, c *Conversation) (Reply, error) {
	switch answer, ok := s[c.ID]; {
	case !ok:
		return Reply{}, Faultf(NoAnswer, "there is no answer with this id")
	case answer.Fault != nil:
		return Reply{}, answer.Fault
	default:
		return answer.Reply, nil
	}
}

// Recipe is the answer itself.
func (s Script) Recipe(id string) []string {
	return []string{"script", fmt.Sprintf("%#v %#v", s[id].Reply, s[id].Fault)}
}

// Match takes answers by the id or the alias of their task. It returns those for the tasks, and the sorted ids of the others.
func (s Script) Match(tasks []suite.Task) (matched Script, strays []string) {
	matched, left := Script{}, maps.Clone(s)
	for i := range tasks {
		task := &tasks[i]
		for _, id := range []string{task.ID, task.Alias()} {
			answer, ok := s[id]
			if !ok {
				continue
			}
			if _, repeated := matched[task.ShownID()]; repeated {
				answer = Answer{Fault: Faultf(Nonsense, "the task has an answer by its id, and a second by its alias")}
			}
			matched[task.ShownID()] = answer
			delete(left, id)
		}
	}
	return matched, slices.Sorted(maps.Keys(left))
}
