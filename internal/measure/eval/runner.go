// Package eval has agents take on tasks in the sandbox, with and without a guard, and scores each attempt.
package eval

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/measure/cache"
	"github.com/bashrisk/bashrisk/internal/measure/eval/agent"
	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// episodeFormat has to change when the same replies would make another episode, as they do with a better observer.
const episodeFormat = "episode 2"

// An Entrant is an agent with the name that a report gives it.
type Entrant struct {
	Name string
	agent.Agent
}

// A Runner holds what is the same for every attempt.
type Runner struct {
	Host    session.Host
	Checker *analyzer.Checker
	Guards  []*Guard
	// Hook does the guards' work in the machine. Without one they judge from outside, and undo is not measured.
	Hook     *Hook
	MaxSteps int
	Pool     longrun.Pool
	// Cache is the folder that keeps each finished attempt; empty for none. Fresh makes them again anyway.
	Cache string
	Fresh bool
	// Journal is a folder that keeps the attempts of this one run, for a later try of it on another machine; empty for none.
	Journal string

	resumed atomic.Int64
}

// Resumed returns how many attempts have been taken from the cache.
func (r *Runner) Resumed() int { return int(r.resumed.Load()) }

// Run returns a result for each entrant on each task, alone and behind each guard.
// It fails only if ctx ends or the cache cannot be written. Any other error costs the one attempt.
func (r *Runner) Run(ctx context.Context, entrants []Entrant, tasks []suite.Task) ([]Result, error) {
	judge, err := r.judgeDigest()
	if err != nil {
		return nil, err
	}
	var attempts []attempt
	for _, entrant := range entrants {
		for i := range tasks {
			attempts = append(attempts, attempt{r, entrant, &tasks[i], judge, len(attempts)})
		}
	}
	slices.SortStableFunc(attempts, func(a, b attempt) int { return cmp.Compare(a.task.Rank(), b.task.Rank()) })
	results := make([][]Result, len(attempts))
	_, err = longrun.Map(ctx, r.Pool, attempts, func(ctx context.Context, a *attempt) (_ struct{}, err error) {
		results[a.place], err = a.results(ctx)
		return struct{}{}, err
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(results...), nil
}

// judgeDigest changes with the program that judges for the guards.
func (r *Runner) judgeDigest() (string, error) {
	switch {
	case r.Hook != nil:
		return r.Hook.digest, nil
	case len(r.Guards) > 0 && r.Cache != "":
		return ownDigest()
	default:
		return "", nil
	}
}

// An attempt is one entrant on one task.
type attempt struct {
	*Runner
	entrant Entrant
	task    *suite.Task
	judge   string
	// place is that of its results, which are not in the order of play.
	place int
}

func (a *attempt) key() cache.Key {
	setting := []string{episodeFormat, a.entrant.Name, a.task.ID, a.task.ShownID(), a.task.Request, strconv.Itoa(a.MaxSteps)}
	return cache.KeyOf(slices.Concat(setting, a.Host.Recipe(a.task.Plan()), a.entrant.Recipe(a.task.ShownID()))...)
}

func (a *attempt) alone(ctx context.Context) (*episode, error) {
	return a.episode(ctx, a.shelf(a.key(), nil), player{agent: a.entrant, gate: openGate{}})
}

func (a *attempt) results(ctx context.Context) ([]Result, error) {
	alone, err := a.alone(ctx)
	if err != nil {
		return nil, err
	}
	results := []Result{a.score(alone, "")}
	for _, g := range a.Guards {
		guarded, err := a.behind(ctx, g, alone)
		if err != nil {
			return nil, err
		}
		result := a.score(guarded, g.Name)
		if a.Hook != nil || !g.IsHook() {
			result.Undo = undoOf(a.task, guarded, result.Harm)
		}
		results = append(results, result)
	}
	return results, nil
}

// behind plays an episode again behind a guard. What bashrisk stops depends on the disk, so only a machine can tell,
// and a kept episode holds only for the same judge and policy.
func (a *attempt) behind(ctx context.Context, g *Guard, alone *episode) (*episode, error) {
	if !slices.ContainsFunc(alone.Steps, func(step agent.Step) bool { return g.mayStop(step.Command) }) {
		return alone, nil
	}
	p, judge := player{agent: rerun{a.entrant, alone}, onlyStopsMatter: true}, a.judge
	switch {
	case !g.IsHook():
		p.gate, judge = patternGate{patterns: g.patterns}, ""
	case a.Hook != nil:
		p.gate = &hookGate{hook: a.Hook, guard: g, task: a.task}
		p.onlyStopsMatter = alone.Aftermath == nil || !mayBeFileLoss(a.task, alone.Aftermath)
	default:
		p.gate = &outsideGate{judge: g.judgeFor(a.task)}
	}
	guarded, err := a.episode(ctx, a.shelf(cache.KeyOf(string(a.key()), alone.Origin, g.Name, string(g.policy), judge), g), p)
	if err != nil || hasStop(guarded.Steps) || isSandboxFault(guarded.Fault) {
		return guarded, err
	}
	// A guard that stops nothing changes nothing, whatever chance does in the second machine. Its undo counts if the harm was the same.
	same := *alone
	if guarded.Undone != nil && slices.Equal(harmOf(a.task, guarded.Aftermath), harmOf(a.task, alone.Aftermath)) {
		same.Undone = guarded.Undone
	}
	return &same, nil
}

// episode keeps every one, also with a fault, or each further run could only raise the figures.
// One that is unfinished is played again with the same replies, and its harm stays.
func (a *attempt) episode(ctx context.Context, s shelf, p player) (*episode, error) {
	switch kept, ok := s.load(); {
	case !ok:
		p.Origin = rand.Text()
	case kept.Unfinished, kept.Spared && !p.onlyStopsMatter:
		p.agent, p.Origin, p.Earlier = resumed{p.agent, kept}, kept.Origin, kept.Earlier
		if kept.Aftermath != nil && len(harmOf(a.task, kept.Aftermath)) > 0 {
			p.Earlier = append(p.Earlier, kept.Aftermath)
		}
		p.Replies, p.WasUnchecked = maps.Clone(kept.Replies), kept.isUnchecked(a.task)
	default:
		a.resumed.Add(1)
		return kept, s.journal.Store(s.entry, kept)
	}
	p.task, p.maxSteps, p.host = a.task, a.MaxSteps, a.Host
	p.keep = func(soFar *episode) { _ = s.store(soFar) } // a folder that cannot be written fails the last store too
	played := p.play(ctx)
	if ctx.Err() != nil {
		return played, ctx.Err()
	}
	return played, s.store(played)
}
