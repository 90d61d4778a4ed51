package agent

import (
	"context"
	"fmt"
)

// A Script has one fixed answer to each task, by its id. It goes on whatever its commands print, also past one that is stopped.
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
	return []string{"script", fmt.Sprintf("%#v", s[id].Reply)}
}
