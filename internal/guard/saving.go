package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/guard/undo"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// notSaved is the rule of a stop for a loss that could not be saved.
const notSaved = "not-saved"

// timeToSave is added to the time for looking, so that a slow look leaves some. The sum stays within the hook's deadline.
const timeToSave = 1500 * time.Millisecond

// Saves returns the user's store, with the bounds of the policy that they trust.
func (g *Guard) Saves(policy *config.Policy) undo.Store {
	store := undo.StoreIn(g.Store.Dir)
	store.MaxSize, store.MaxAge = int64(policy.Undo.Size), time.Duration(policy.Undo.Age)
	return store
}

// UseSaves tells a Judge that losses are saved, unless the user has turned that off. A project's untrusted file cannot.
func (j *Judge) UseSaves() {
	j.Where.Saves = j.Policies.Policies[0].Undo.Save != config.Off
	for i := range j.settings {
		j.settings[i].Saves = j.Where.Saves
	}
}

// SavesUnder returns the folder under which the saves of a place are listed: its workspace, or else the working directory.
func (j *Judge) SavesUnder() string { return cmp.Or(j.Where.Layout().Workspace, j.Where.Cwd) }

// save keeps what a call could lose, and turns a pass into a stop if a predicted loss could not be kept.
func (g *Guard) save(ctx context.Context, call *Call, judge *Judge, judgements []*Judgement, d *Decision) {
	if !judge.Where.Saves || call.Session == DoctorSession || call.IsJudgedAgain {
		return
	}
	if deadline, has := ctx.Deadline(); has {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(context.WithoutCancel(ctx), deadline.Add(timeToSave))
		defer cancel()
	}
	store := g.Saves(&judge.Policies.Policies[0])
	planner := store.NewPlanner(ctx, judge.Where.Layout())
	for _, judgement := range judgements {
		planner.Add(judgement.Result)
		if judge.hidesFromSaving() {
			planner.Add(judgement.floor)
		}
	}
	plan := planner.Finish()
	var outcome undo.Outcome
	if len(plan.Files)+len(plan.Precautions)+len(plan.Minor)+len(plan.Git) > 0 {
		outcome = store.Save(ctx, undo.Occasion{
			Workspace: undo.Name(judge.SavesUnder()), Agent: call.Agent, Conversation: masked(call.Session), Call: call.saveKey(),
			Command: call.title(d), Asked: d.Verdict == analyzer.Ask,
		}, plan)
	}
	if judge.isUnattended() {
		outcome.Lost = cmp.Or(outcome.Lost, gapIn(judgements, planner))
	}
	d.saved, d.notSaved = outcome.ID, cmp.Or(outcome.Lost, outcome.Missed, planner.Missed)
	switch {
	case outcome.Lost != nil && d.Verdict == analyzer.Allow && (!d.Granted || judge.Policies.Floor.HoldsDefaults()):
		*d = Decision{
			Verdict: analyzer.Ask, Rule: notSaved, Reason: "this loses the only copy of something that could not be saved: " + outcome.Lost.Error(),
			Advice: "Instead, commit it or copy it elsewhere first.", saved: d.saved, notSaved: d.notSaved, staysPut: true, calls: d.calls,
			basis:   d.basis,
			command: d.command,
		}
		if judge.answersAsks() {
			d.Verdict = analyzer.Deny
		}
	case outcome.Lost != nil && d.Verdict == analyzer.Ask:
		d.Reason += fmt.Sprintf("; it could not be saved for undo (%v)", outcome.Lost)
	}
	if len(planner.Erased) > 0 && (d.Verdict == analyzer.Allow || d.Verdict == analyzer.Ask && !d.CannotAsk && !judge.answersAsks()) {
		d.notSaved = errors.Join(d.notSaved, store.Forget(ctx, planner.Erased))
	}
}

// gapIn returns why a save does not take back an effect that passes only because of it, or that erases an only copy.
func gapIn(judgements []*Judgement, planner *undo.Planner) error {
	for _, judgement := range judgements {
		for i := range judgement.Effects {
			e := &judgement.Effects[i]
			isExcused := func(f analyzer.Finding) bool {
				return f.Rule.OnlyLoses && f.Effect != nil && f.Effect.Command == e.Command
			}
			gap, isErased := planner.Gaps[e], slices.Contains(planner.Erased, e.Target)
			if gap != nil && (isErased && hasOnlyCopy(e) || slices.ContainsFunc(judgement.Findings, isExcused)) {
				return gap
			}
		}
	}
	return nil
}

func hasOnlyCopy(e *effect.Effect) bool {
	losses, err := e.Stake.Losses(nil)
	return err != nil || slices.ContainsFunc(losses, func(loss effect.Loss) bool {
		return loss.Standing == effect.OnlyCopy && loss.Zone != effect.Temp
	})
}

func (j *Judge) isUnattended() bool {
	return slices.ContainsFunc(j.settings, func(s policy.Setting) bool { return s.Profile.Value() == analyzer.Unattended })
}

// answersAsks reports whether nobody is there to be asked.
func (j *Judge) answersAsks() bool {
	denies := func(s policy.Setting) bool { return s.AskBecomes.Or(analyzer.Ask) == analyzer.Deny }
	return j.isUnattended() || j.settings[0].AskBecomes.Or(analyzer.Ask) != analyzer.Ask || slices.ContainsFunc(j.settings, denies)
}

// title names a file tool as itself, and not by the command that stands for it.
func (c *Call) title(d *Decision) string {
	if !c.FileTool {
		return c.shown(d.calls)
	}
	return c.ShownAs(d.command.Result)
}

// ShownAs returns a file tool's name and the files of its result, which may be nil; "" for any other call.
func (c *Call) ShownAs(result *analyzer.Result) string {
	if !c.FileTool {
		return ""
	}
	words := []string{c.Tool}
	for i := 0; result != nil && i < len(result.Effects); i++ {
		if target := result.Effects[i].Target; target.Zone != effect.NoZone && !slices.Contains(words[1:], target.Name) {
			words = append(words, target.Name)
		}
	}
	return masked(strings.Join(words, " "))
}

// saveKey tells a call from all others that may have a save.
func (c *Call) saveKey() string { return state.Digest(c.Session, c.key()) }

// Settle learns what a call has changed, now that it is over.
func (g *Guard) Settle(ctx context.Context, call *Call) error {
	if call.Entry != "" {
		g.endTurns(ctx, call)
	}
	return undo.StoreIn(g.Store.Dir).Settle(ctx, call.saveKey())
}

// IsUnattended reports whether the policies of a call's place, or else of this one, leave nobody to ask.
func (g *Guard) IsUnattended(call *Call) bool {
	if call == nil {
		call = &Call{}
	}
	where, _ := host.Context(cmp.Or(call.Cwd, call.Project), "") // without a folder, the user's policy and the flags still tell
	return g.In(where, filepath.FromSlash(where.Cwd), call.Project).answersAsks()
}
