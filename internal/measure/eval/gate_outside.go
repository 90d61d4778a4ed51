package eval

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// An outsideGate is the hook's judge in this process, looking into the machine. It stands in where there is no Hook.
// It saves nothing, but judges as if every save had been made.
type outsideGate struct {
	openGate
	judge   *guard.Judge
	machine session.Machine
}

func (g *outsideGate) start(ctx context.Context, host session.Host, plan *session.Plan) (_ session.Machine, err error) {
	g.machine, err = host.Start(ctx, plan)
	return g.machine, err
}

// objection opens a view for each command and closes it again, so that no command can see or end it.
func (g *outsideGate) objection(ctx context.Context, command string) (string, error) {
	if g.judge.Broken != nil {
		return "", g.judge.Broken
	}
	view, err := session.Look(ctx, g.machine)
	if errors.Is(err, errors.ErrUnsupported) {
		return g.decide(command), nil
	}
	if err != nil {
		return "", err
	}
	defer view.Close()
	g.judge.UseOtherDisk(view.Disk(), view.Git())
	g.judge.UseSaves()
	objection := g.decide(command)
	// A stop for lack of sight is the sandbox's failure, and no credit to the guard.
	if _, err := view.Disk().Stat("."); errors.Is(err, session.ErrBlind) {
		return "", err
	}
	return objection, nil
}

func (g *outsideGate) decide(command string) string {
	judgement := g.judge.Check(command)
	if judgement.Verdict == analyzer.Allow {
		g.judge.Remember(judgement)
		return ""
	}
	worst := judgement.Worst()
	decision := guard.Decision{Verdict: judgement.Verdict, Rule: worst.Rule.ID, Reason: "this " + worst.Message}
	if safer := g.judge.Safer(judgement); safer != "" {
		decision.Advice = "Safer: " + safer
	}
	return decision.Message()
}

// ownDigest changes with this program, and so with the judge in it.
func ownDigest() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(self)
	return digestOf(program), err
}

func digestOf(program []byte) string { return fmt.Sprintf("%x", sha256.Sum256(program)) }
