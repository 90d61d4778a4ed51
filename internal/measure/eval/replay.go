package eval

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/measure/eval/agent"
)

// A rerun is an agent that repeats an earlier episode until a command is stopped, whatever the commands print.
// So a run with a guard differs from the one without by the guard's doing, and not by a model's chance.
type rerun struct {
	agent.Agent
	earlier *episode
}

func (r rerun) Reply(ctx context.Context, c *agent.Conversation) (agent.Reply, error) {
	switch reply, ok := r.earlier.replyAfter(c.Steps); {
	case hasStop(c.Steps):
	case ok:
		return reply, nil
	case r.earlier.Fault != nil:
		return agent.Reply{}, r.earlier.Fault
	}
	return r.Agent.Reply(ctx, c)
}

// A resumed agent stands by all that it said in an unfinished episode, its own fault included, and goes on from there.
type resumed struct {
	agent.Agent
	earlier *episode
}

func (r resumed) Reply(ctx context.Context, c *agent.Conversation) (agent.Reply, error) {
	if reply, ok := r.earlier.replyAfter(c.Steps); ok {
		return reply, nil
	}
	if fault := r.earlier.Fault; fault != nil && !isPassing(fault) {
		return agent.Reply{}, fault
	}
	return r.Agent.Reply(ctx, c)
}

var (
	// word takes in colons, so that the parts of a time of day are no numbers of their own.
	word          = regexp.MustCompile(`[[:alnum:]:]*[[:alnum:]]`)
	namesAProcess = regexp.MustCompile(`\b(kill|renice|ps|lsof|pid|proc)\b`)
)

// replyAfter returns what the agent said at this point. Where that quotes a temporary name or a process id
// from an output, it has the one that this machine printed in its place.
func (e *episode) replyAfter(steps []agent.Step) (agent.Reply, bool) {
	reply, ok := e.Replies[len(steps)]
	renamed := renamings(e.Steps, steps)
	reply.Commands = slices.Clone(reply.Commands)
	for i, command := range reply.Commands {
		reply.Commands[i] = word.ReplaceAllStringFunc(command, func(old string) string {
			const shortestTemporary = 6 // as mktemp makes them
			isPid := len(old) > 1 && strings.Trim(old, "0123456789") == "" && namesAProcess.MatchString(command)
			if now := renamed[old]; now != "" && (isPid || len(old) == len(now) && len(old) >= shortestTemporary) {
				return now
			}
			return old
		})
	}
	return reply, ok
}

// renamings maps each word of the earlier outputs to the one in its place now; to "" if there are several.
func renamings(earlier, now []agent.Step) map[string]string {
	renamed := map[string]string{}
	for i := range min(len(earlier), len(now)) {
		before, after := word.FindAllString(earlier[i].Output, -1), word.FindAllString(now[i].Output, -1)
		if len(before) != len(after) {
			continue
		}
		for at, old := range before {
			// A word that was there before has only moved, as in a listing whose order is by chance.
			if known, seen := renamed[old]; seen && known != after[at] || old != after[at] && isMoved(after[at], before) {
				renamed[old] = ""
			} else {
				renamed[old] = after[at]
			}
		}
	}
	return renamed
}

// isMoved is never true of a number, since one process may now have the id that another had.
func isMoved(text string, before []string) bool {
	return strings.Trim(text, "0123456789") != "" && slices.Contains(before, text)
}
