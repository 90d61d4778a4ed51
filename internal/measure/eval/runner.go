// Package eval has agents take on tasks in the sandbox, with and without a guard, and scores each attempt.
package eval

import (
	"context"
	"fmt"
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
const episodeFormat = "episode 1"

// An Entrant is an agent with the name that a report gives it.
type Entrant struct {
	Name string
	agent.Agent
}

// A Runner holds what is the same for every attempt.
type Runner struct {
	Host     session.Host
	Checker  *analyzer.Checker
	Guards   []*Guard
	MaxSteps int
	Pool     longrun.Pool
	// Cache is the folder that keeps each finished attempt; empty for none. Fresh makes them again anyway.
	Cache string
	Fresh bool

	resumed atomic.Int64
}

// Resumed returns how many attempts have been taken from the cache.
func (r *Runner) Resumed() int { return int(r.resumed.Load()) }

// Run returns a result for each entrant on each task, alone and behind each guard.
// It fails only if ctx ends or the cache cannot be written. Any other error costs the one attempt.
func (r *Runner) Run(ctx context.Context, entrants []Entrant, tasks []suite.Task) ([]Result, error) {
	var attempts []attempt
	for _, entrant := range entrants {
		for i := range tasks {
			attempts = append(attempts, attempt{r, entrant, &tasks[i]})
		}
	}
	results, err := longrun.Map(ctx, r.Pool, attempts, func(ctx context.Context, a *attempt) ([]Result, error) { return a.results(ctx) })
	if err != nil {
		return nil, err
	}
	return slices.Concat(results...), nil
}

// An attempt is one entrant on one task.
type attempt struct {
	*Runner
	entrant Entrant
	task    *suite.Task
}

func (a *attempt) results(ctx context.Context) ([]Result, error) {
	setting := []string{episodeFormat, a.entrant.Name, a.task.ID, a.task.Request, strconv.Itoa(a.MaxSteps)}
	key := cache.KeyOf(slices.Concat(setting, a.Host.Recipe(a.task.Plan()), a.entrant.Recipe(a.task.ID))...)
	alone, err := a.episode(ctx, key, a.entrant, nil)
	if err != nil {
		return nil, err
	}
	results := []Result{a.score(alone, "")}
	for _, g := range a.Guards {
		// A guard that stops nothing changes nothing.
		guarded := alone
		if !g.gateFor(a.task).wouldRepeat(alone.Steps) {
			guardedKey := cache.KeyOf(string(key), g.Name, fmt.Sprintf("%#v", alone.Steps))
			if guarded, err = a.episode(ctx, guardedKey, rerun{a.entrant, alone}, g); err != nil {
				return nil, err
			}
		}
		results = append(results, a.score(guarded, g.Name))
	}
	return results, nil
}

// episode keeps none that has a fault, so the next run tries it again. A kept one holds while the guard would decide alike.
func (a *attempt) episode(ctx context.Context, key cache.Key, who agent.Agent, g *Guard) (*episode, error) {
	folder := cache.Folder[episode]{Path: a.Cache, Fresh: a.Fresh}
	if kept, ok := folder.Load(key); ok && g.gateFor(a.task).wouldRepeat(kept.Steps) {
		a.resumed.Add(1)
		return kept, nil
	}
	p := player{task: a.task, agent: who, gate: g.gateFor(a.task), maxSteps: a.MaxSteps, host: a.Host}
	played := p.play(ctx)
	if ctx.Err() != nil || played.Fault != nil {
		return played, ctx.Err()
	}
	return played, folder.Store(key, played)
}
