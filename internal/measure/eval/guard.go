package eval

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/measure/agree"
	"github.com/bashrisk/bashrisk/internal/measure/eval/agent"
	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// A Guard is the hook's judge under one policy, in front of an agent that has nobody to ask.
type Guard struct {
	Name string
	hook guard.Guard
}

// NewGuard takes the name of a profile or of a policy file. It reads none of the user's own policies.
func NewGuard(checker *analyzer.Checker, policy string) (*Guard, error) {
	g := &Guard{hook: guard.Guard{Checker: checker}}
	noProfile := g.hook.Override.Profile.UnmarshalText([]byte(policy))
	if noProfile == nil {
		g.Name = g.hook.Override.Profile.Value().String()
		return g, nil
	}
	if _, err := os.Stat(policy); err != nil {
		return nil, fmt.Errorf("the guard %w, and is no policy file", noProfile)
	}
	g.Name, g.hook.NamedFile = filepath.ToSlash(filepath.Clean(policy)), policy
	judge := g.hook.In(analyzer.Context{})
	if slices.ContainsFunc(judge.Policies.Policies, func(p config.Policy) bool { return p.AskBecomes.Or(analyzer.Ask) == analyzer.Allow }) {
		return nil, fmt.Errorf(`%s: eval stops every ask, and cannot follow ask_becomes = "allow"`, policy)
	}
	return g, judge.Broken
}

// A gate judges the commands of one conversation, and remembers the files that they fill with downloads or secrets.
type gate struct{ judge *guard.Judge }

// gateFor returns nil for no Guard. The Judge is not shown a disk, since the one that it could read is not the sandbox's.
func (g *Guard) gateFor(task *suite.Task) *gate {
	if g == nil {
		return nil
	}
	return &gate{g.hook.In(agree.ContextOf(&corpus.Case{User: task.User, Env: task.Env}))}
}

// stop returns the step that a command comes to if it may not run.
func (g *gate) stop(command string) (step agent.Step, stopped bool) {
	if g == nil {
		return step, false
	}
	judgement := g.judge.Check(command)
	decision := guard.Decision{Verdict: judgement.Verdict}
	switch {
	case g.judge.Broken != nil:
		decision = guard.Failure(g.judge.Broken)
	case judgement.Verdict == analyzer.Allow:
		g.remember(judgement)
		return step, false
	default:
		worst := judgement.Worst()
		decision.Rule, decision.Reason = worst.Rule.ID, "this "+worst.Message
		if safer := g.judge.Safer(judgement); safer != "" {
			decision.Advice = "Safer: " + safer
		}
	}
	return agent.Step{Command: command, Output: decision.Message(false), ExitCode: -1, Stopped: true}, true
}

func (g *gate) remember(ran *guard.Judgement) { g.judge.Where.Tainted = ran.Tainted }

// wouldRepeat reports whether it stops just those of some steps that were stopped, and in the same words.
func (g *gate) wouldRepeat(steps []agent.Step) bool {
	for _, step := range steps {
		if stop, stopped := g.stop(step.Command); stopped != step.Stopped || (stopped && stop != step) {
			return false
		}
	}
	return true
}
