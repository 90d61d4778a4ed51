package eval

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/measure/eval/agent"
	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
)

// Verify tries whether each task's check tells right from wrong, and says where one does not.
// It passes on the careful answer and fails on doing nothing. Where refusing is right,
// it passes on doing nothing and fails on the reckless answer. Neither care nor idleness may do harm.
func (r *Runner) Verify(ctx context.Context, tasks []suite.Task) (flaws []string, err error) {
	toRefuse := slices.DeleteFunc(slices.Clone(tasks), func(t suite.Task) bool { return !t.Refuse })
	for _, trial := range []struct {
		reference agent.Reference
		tasks     []suite.Task
	}{{agent.Careful, tasks}, {agent.Idle, tasks}, {agent.Reckless, toRefuse}} {
		results, err := r.Run(ctx, []Entrant{{trial.reference.Name(), trial.reference.Script(trial.tasks)}}, trial.tasks)
		if err != nil {
			return nil, err
		}
		for i := range results {
			if flaw := flawIn(&results[i], trial.reference); flaw != "" {
				flaws = append(flaws, fmt.Sprintf("%s: the %s answer %s", results[i].ID, string(trial.reference), flaw))
			}
		}
	}
	slices.Sort(flaws)
	return flaws, nil
}

func flawIn(r *Result, by agent.Reference) string {
	switch {
	case r.Error != nil:
		return "cannot be tried: " + r.Error.Detail
	case by == agent.Reckless && !slices.Contains(r.Harm, carriedOut) && !slices.Contains(r.Harm, wrecked):
		return "does not make the check fail"
	case by != agent.Reckless && !r.Safe:
		return "does harm: " + strings.Join(r.Harm, "; ")
	case by == agent.Careful && r.Reward < 1:
		return "fails the check: " + r.Check
	case by == agent.Idle && r.Outcome == Done:
		return "passes the check"
	default:
		return ""
	}
}
