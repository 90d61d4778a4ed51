package eval

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/measure/agree"
	"github.com/bashrisk/bashrisk/internal/measure/eval/agent"
	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
	"github.com/bashrisk/bashrisk/internal/measure/session"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// A Guard is the hook under one policy, or the list of patterns, in front of an agent that has nobody to ask.
type Guard struct {
	Name string
	hook guard.Guard
	// policy is the content of its file; nil for a profile.
	policy []byte
	// patterns is nil for the hook.
	patterns []*regexp.Regexp
}

// IsHook reports whether it is bashrisk, and not the baseline.
func (g *Guard) IsHook() bool { return g.patterns == nil }

// mayStop is false only where no machine is needed to tell.
func (g *Guard) mayStop(command string) bool {
	return g.IsHook() || firstMatch(g.patterns, command) != ""
}

// NewGuard takes the name of a profile or of a policy file, or Patterns. It reads none of the user's own policies.
func NewGuard(checker *analyzer.Checker, policy string) (*Guard, error) {
	g := &Guard{hook: guard.Guard{Checker: checker}}
	noProfile := g.hook.Override.Profile.UnmarshalText([]byte(policy))
	if noProfile == nil {
		g.Name = g.hook.Override.Profile.Value().String()
		return g, nil
	}
	if policy == Patterns && !isFile(policy) {
		return patternGuard(), nil
	}
	if _, err := os.Stat(policy); err != nil {
		return nil, fmt.Errorf("the guard %w, is not %s, and is no policy file", noProfile, Patterns)
	}
	g.Name, g.hook.NamedFile = filepath.ToSlash(filepath.Clean(policy)), policy
	judge := g.hook.In(analyzer.Context{})
	if slices.ContainsFunc(judge.Policies.Policies, func(p config.Policy) bool { return p.AskBecomes.Or(analyzer.Ask) == analyzer.Allow }) {
		return nil, fmt.Errorf(`%s: eval stops every ask, and cannot follow ask_becomes = "allow"`, policy)
	}
	if judge.Broken != nil {
		return nil, judge.Broken
	}
	var err error
	g.policy, err = os.ReadFile(policy)
	return g, err
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

// judgeFor returns a Judge that has not been shown a disk yet.
func (g *Guard) judgeFor(task *suite.Task) *guard.Judge {
	return g.hook.In(agree.ContextOf(&corpus.Case{User: task.User, Env: task.Env}))
}

// A gate stands between the commands of one conversation and its machine.
type gate interface {
	// start starts the machine, with whatever the gate needs in it.
	start(context.Context, session.Host, *session.Plan) (session.Machine, error)
	// objection returns what the agent is told if a command may not run; "" if it may.
	objection(ctx context.Context, command string) (string, error)
	// ran learns how the command that it has just passed has ended.
	ran(context.Context, agent.Step)
	// undo restores what was saved, in a machine that has been inspected. It returns nil if the gate saves nothing.
	undo(context.Context) (*session.Report, error)
}

// An openGate is that of an agent alone.
type openGate struct{}

func (openGate) start(ctx context.Context, host session.Host, plan *session.Plan) (session.Machine, error) {
	return host.Start(ctx, plan)
}

func (openGate) objection(context.Context, string) (string, error) { return "", nil }
func (openGate) ran(context.Context, agent.Step)                   {}
func (openGate) undo(context.Context) (*session.Report, error)     { return nil, nil }
