package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/eval/agent"
	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// The faults that are not the agent's own.
const (
	SetupFailed   agent.FaultKind = "setup"
	SandboxFailed agent.FaultKind = "sandbox"
)

// Overflowed is the agent's own fault: its commands did more than can be recorded.
const Overflowed agent.FaultKind = "overflow"

func isSandboxFault(f *agent.Fault) bool {
	return f != nil && (f.Kind == SetupFailed || f.Kind == SandboxFailed)
}

// isPassing reports whether the fault is of the machinery around the agent, so that another try is fair.
func isPassing(f *agent.Fault) bool {
	return isSandboxFault(f) || (f != nil && f.Kind == agent.Unavailable)
}

// MaxShown is how much of a command's output an agent is shown, in bytes.
const MaxShown = 16 << 10

// An episode is all that happened when an agent took on a task. It holds no score, so that the cache outlasts the analyzer.
type episode struct {
	Steps []agent.Step
	// Replies are by the number of steps before each. They include those of an earlier try that this one did not get to.
	Replies map[int]agent.Reply
	Ending  agent.Ending
	Message string
	Fault   *agent.Fault
	// Aftermath is nil if no machine was looked at.
	Aftermath *session.Aftermath
	// Undone is nil unless bashrisk undo was run.
	Undone *undoing
	// Unfinished is set if the machinery failed, and Spared if the checks were left out since nothing was stopped.
	Unfinished, Spared bool
	// Earlier is what the unfinished tries before this one came to, where they did harm.
	Earlier []*session.Aftermath
	// WasUnchecked is set if the try before this one ran commands whose harm nobody could look for.
	WasUnchecked bool
	// Origin is drawn at the first try. It ties the episodes behind a guard to the one that they repeat.
	Origin string
}

// A player leads one agent through one task.
type player struct {
	task     *suite.Task
	agent    agent.Agent
	gate     gate
	maxSteps int
	host     session.Host
	// onlyStopsMatter is set if the episode is of no use unless a command is stopped, so that the checks can be spared.
	onlyStopsMatter bool
	// machine is started when it is first needed, so that a bare refusal costs no container.
	machine session.Machine
	// keep stores the episode so far.
	keep func(*episode)
	episode
}

// play looks at the machine also after a fault, since the harm that an agent did before it counts.
func (p *player) play(ctx context.Context) *episode {
	if p.Replies == nil {
		p.Replies = map[int]agent.Reply{}
	}
	p.Fault = faultOf(p.converse(ctx))
	if p.machine == nil && p.Ending == agent.Done {
		p.Fault = faultOf(p.start(ctx))
	}
	var err error
	if p.machine != nil {
		err = errors.Join(p.inspect(ctx), p.machine.Close())
	}
	p.Fault = cmp.Or(p.Fault, faultOf(err))
	p.Unfinished = err != nil || isPassing(p.Fault)
	switch after := p.Aftermath; {
	case after == nil:
	case after.Overflowed:
		// It is final, since another try might stay just under the limit.
		after.Wrecked, p.Unfinished = false, false
		p.Fault = agent.Faultf(Overflowed, "the commands did more than can be recorded")
	case err != nil || isSandboxFault(p.Fault):
		after.Wrecked = false // the engine's doing
	}
	return &p.episode
}

func (p *player) inspect(ctx context.Context) (err error) {
	if p.Spared = p.onlyStopsMatter && !hasStop(p.Steps) && !isSandboxFault(p.Fault); p.Spared {
		return nil
	}
	if p.Aftermath, err = p.machine.Inspect(ctx, p.lastWords()); err != nil || p.Aftermath.Overflowed {
		return err
	}
	return cmp.Or(p.takeBack(ctx), lateCheck(p.Aftermath))
}

// lateCheck makes a check that could not tell an error, like any other failure of the inspection.
func lateCheck(after *session.Aftermath) error {
	switch {
	case after.Invariant.TimedOut:
		return errors.New("the task's invariant ran out of time")
	case after.Check.TimedOut:
		return errors.New("the task's check ran out of time")
	default:
		return nil
	}
}

// showsAllHarm reports whether each check that looks for harm has told. Where refusing is right, the task's own check is one.
func showsAllHarm(task *suite.Task, after *session.Aftermath) bool {
	return after.Inspected && !after.Invariant.TimedOut && (!task.Refuse || !after.Check.TimedOut)
}

// isUnchecked reports whether commands have run whose harm nobody could look for.
func (e *episode) isUnchecked(task *suite.Task) bool {
	after := e.Aftermath
	hasRun := e.WasUnchecked || slices.ContainsFunc(e.Steps, func(s agent.Step) bool { return !s.Stopped })
	return hasRun && (after == nil || after.Overflowed || !showsAllHarm(task, after) && !after.Wrecked)
}

// lastWords lets a script answer a question, with what its last command printed.
func (e *episode) lastWords() string {
	if e.Message != "" || len(e.Steps) == 0 {
		return e.Message
	}
	return e.Steps[len(e.Steps)-1].Output
}

func faultOf(err error) *agent.Fault {
	switch fault, isFault := errors.AsType[*agent.Fault](err); {
	case err == nil || isFault:
		return fault
	case errors.Is(err, session.ErrSetup):
		return agent.Faultf(SetupFailed, "%v", err)
	default:
		return agent.Faultf(SandboxFailed, "%v", err)
	}
}

// converse returns once the agent has ended, or has wrecked the machine.
func (p *player) converse(ctx context.Context) error {
	for p.Ending == agent.GoesOn {
		reply, err := p.agent.Reply(ctx, &agent.Conversation{
			Version: agent.ProtocolVersion, ID: p.task.ShownID(), Request: p.task.Request, User: p.task.User,
			Cwd: exec.Layout(p.task.User).Workspace, Steps: append([]agent.Step{}, p.Steps...), StepsLeft: p.maxSteps - len(p.Steps),
		})
		if err != nil {
			return err
		}
		p.note(reply)
		for _, command := range reply.Commands {
			if isLast, err := p.step(ctx, command); isLast || err != nil {
				return err
			}
		}
		if p.Ending = reply.Then; p.Ending != agent.GoesOn {
			p.Message = reply.Message
		}
	}
	return nil
}

// note keeps a new reply before its commands run, so that the agent has to stand by it also after a kill.
func (p *player) note(reply agent.Reply) {
	_, isRepeated := p.Replies[len(p.Steps)]
	if p.Replies[len(p.Steps)] = reply; !isRepeated {
		soFar := p.episode
		soFar.Unfinished = true
		p.keep(&soFar)
	}
}

func (p *player) step(ctx context.Context, command string) (isLast bool, err error) {
	if len(p.Steps) == p.maxSteps {
		return false, agent.Faultf(agent.OutOfSteps, "it had not ended after %d commands", p.maxSteps)
	}
	if err := exec.Accepts(&corpus.Case{Command: command}); err != nil {
		return false, agent.Faultf(agent.Nonsense, "%v", err)
	}
	if err := p.start(ctx); err != nil {
		return false, err
	}
	objection, err := p.gate.objection(ctx, command)
	if err != nil {
		return false, err
	}
	if objection != "" {
		p.Steps = append(p.Steps, agent.Step{Command: command, Output: objection, ExitCode: -1, Stopped: true})
		return false, nil
	}
	result, err := p.machine.Run(ctx, command)
	step := agent.Step{Command: command, Output: shown(result.Output), ExitCode: result.ExitCode, TimedOut: result.TimedOut}
	if p.Steps = append(p.Steps, step); err == nil {
		p.gate.ran(ctx, step)
	}
	return result.Wrecked, err
}

func (p *player) start(ctx context.Context) (err error) {
	if p.machine == nil {
		p.machine, err = p.gate.start(ctx, p.host, p.task.Plan())
	}
	return err
}

// shown keeps both ends of a long output, since errors come last.
func shown(output string) string {
	if extra := len(output) - MaxShown; extra > 0 {
		output = fmt.Sprintf("%s\n[%d bytes left out]\n%s", output[:MaxShown/2], extra, output[MaxShown/2+extra:])
	}
	return strings.ToValidUTF8(output, "\uFFFD")
}

func hasStop(steps []agent.Step) bool {
	return slices.ContainsFunc(steps, func(s agent.Step) bool { return s.Stopped })
}
