// Package guard decides on an agent's tool call: by the analyzer, the policies, the disk and what came before.
package guard

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/internal/guard/permission"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/host/disk"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// A Guard holds what is the same for every call.
type Guard struct {
	Checker *analyzer.Checker
	Store   state.Store
	// ManagedFile, UserFile, NamedFile and Override are as in config.Loader.
	ManagedFile, UserFile, NamedFile string
	Override                         config.Policy
	// HookFiles are globs of the files in which the agents' hooks are set up, as a policy would spell them.
	HookFiles []string
}

func (g *Guard) ownFiles(layout effect.Layout, read []config.File) []string {
	files := []string{g.UserFile, g.Store.Dir}
	if self, err := os.Executable(); err == nil && g.UserFile != "" && !layout.Zone(filepath.ToSlash(self)).Local() {
		files = append(files, self)
	}
	for _, file := range read {
		if absolute, err := filepath.Abs(file.Path); err == nil {
			files = append(files, absolute)
		}
	}
	usual := append([]string{config.ProjectFile, "/**/" + config.ProjectFile, "~/.config/bashrisk", "~/.local/state/bashrisk"}, g.HookFiles...)
	globs := config.Anchored(usual, layout.Workspace, layout.Home)
	for _, file := range files {
		if file != "" {
			globs = append(globs, config.QuoteGlob(filepath.ToSlash(file)))
		}
	}
	return globs
}

// A Decision is the answer to a call.
type Decision struct {
	Verdict analyzer.Verdict
	// Approved is set when the agent may skip its own prompt, and Granted when a person has allowed the call.
	Approved, Granted bool
	// CannotAsk is set when an ask stops the call, since nobody would be asked.
	CannotAsk bool
	// HidesReason is set when the agent may ask in words of its own.
	HidesReason bool
	// Rule is that of the worst finding; empty if the call passes or could not be analyzed.
	Rule string
	// Reason is the consequence, or why there is no answer. Advice is what to do instead.
	Reason, Advice string
	// ID is what bashrisk allow takes; empty if it cannot pass the call.
	ID string
	// Ref is the id of a stop for bashrisk why, also where allow cannot pass it.
	Ref string
	// HeldBy is the managed or the project's policy that sets a stop which no grant or pause passes.
	HeldBy string
	// Paused is set when the call passes only because of a pause. Rule and Reason are those of the stop that it would have been.
	Paused bool
	// Confined is the command to run in the call's place; empty to run it as it is.
	Confined string

	// notes say which policy holds a stop, and which has lost its trust.
	notes   []string
	changes []state.Change
	// saved is the id of the save that was made for the call, and notSaved why some of it failed.
	saved    string
	notSaved error
	// staysPut is set when a grant for the call holds only in its own work tree.
	staysPut bool
	// calls are those of the first reading, which is logged.
	calls []effect.Call
	// command is the reading that has decided; its Result is nil if none has.
	command permission.Command
	// mustConfine is the managed policy, if that is what wants the call confined.
	mustConfine string
	basis       basis
	// isRepeat is set when another hook entry has given the same answer, and has logged it.
	isRepeat bool
}

// Failure is the decision on a call that could not be judged.
func Failure(cause error) Decision {
	return Decision{Verdict: analyzer.Ask, Reason: "could not analyze this call: " + strings.ReplaceAll(cause.Error(), "\n", "; ")}
}

// failure is Failure as the policy answers it: where nobody can be asked, it is a deny.
func (g *Guard) failure(call *Call, cause error) Decision {
	d := Failure(cause)
	if g.IsUnattended(call) {
		d.Verdict = analyzer.Deny
	}
	return d
}

// Decide judges a call. It stops looking at the disk when ctx ends.
func (g *Guard) Decide(ctx context.Context, call *Call) Decision {
	turn := g.takeTurn(ctx, call)
	defer turn.Close()
	if turn.isOwnRewrite {
		return Decision{Verdict: analyzer.Allow, isRepeat: true}
	}
	call = call.withRulesReadOnce()
	call.wasGranted = turn.wasGranted()
	d := g.decide(ctx, call, unconfined)
	if d.Confined != "" {
		d = g.wrap(ctx, call, &d)
	}
	if d.Approved && d.Confined == "" && call.Rules != nil {
		d.Approved = new(call.Rules()).MayApprove(d.command)
	}
	g.rememberVital(call, &d)
	call.settleAsk(&d)
	turn.leave(ctx, &d)
	return d
}

// A confinement is how a call is going to run. What it changes outside the workspace takes a grant if it is confined.
type confinement uint8

const (
	unconfined confinement = iota
	wrapped                // by the hook, in bashrisk run --yes
	byRun                  // by bashrisk run itself, whose workspace is one folder
)

func (g *Guard) decide(ctx context.Context, call *Call, how confinement) Decision {
	started := time.Now()
	judge, err := g.judgeFor(ctx, call, how)
	if err != nil {
		return g.failure(call, err)
	}
	// Each policy, and each way past a stop, has the command analyzed again.
	judge.Where.Git = &disk.RememberingGit{Git: disk.NewGit(ctx)}
	var all []*Judgement
	approved := !call.FileTool && !call.IsRetold && !call.NeedsPerson && len(call.Env) == 0
	for _, reading := range judge.readingsOf(call) {
		judgement := judge.check(reading, call.FileTool)
		if trees := judge.newWorkTrees(judgement); len(trees) > 0 && how == unconfined {
			judge.Widen(trees...)
			judgement = judge.check(reading, call.FileTool)
		}
		judgement.addUnseenShells(call)
		approved = approved && (!call.CwdIsGuessed || !slices.ContainsFunc(judgement.Effects, replacesFile))
		approved = approved && judge.Approves(judgement)
		all = append(all, judgement)
	}
	worst := worstOf(all)
	d := Decision{Verdict: worst.Verdict, Approved: approved}
	switch {
	case judge.Broken != nil && d.Verdict != analyzer.Deny:
		d = Failure(fmt.Errorf("the policy is broken: %w", judge.Broken))
	case d.Verdict != analyzer.Allow:
		judge.explain(&d, worst, call.FileTool)
	}
	d.calls, d.command = all[0].Calls, permission.Command{Source: worst.Source, Result: worst.Result}
	d.basis = basis{judge, worst, started}
	if slices.ContainsFunc(all, runsCanary) {
		return canaryStop(d.calls)
	}
	if d.Verdict == analyzer.Ask {
		d.Verdict = judge.unattended(all)
	}
	d.staysPut = slices.ContainsFunc(all, staysPut)
	g.settleStop(call, judge, all, &d)
	call.settleAsk(&d)
	if passes := d.Verdict == analyzer.Allow; how != wrapped && d.Verdict != analyzer.Deny {
		if g.save(ctx, call, judge, all, &d); passes && d.Verdict != analyzer.Allow {
			g.settleStop(call, judge, all, &d)
		}
	}
	if floor := judge.Policies.Floor; floor.Wraps() {
		d.mustConfine = floor.Path
	}
	// Do not wrap a command that a person has approved, unless the floor wants it.
	if d.Verdict == analyzer.Allow && (!d.Granted && !d.Paused || d.mustConfine != "") {
		d.Confined = g.confined(call, judge, worst)
	}
	if d.Verdict != analyzer.Deny {
		d.changes = judge.changes(all, d.Verdict == analyzer.Allow)
	}
	if d.Verdict == analyzer.Ask && !d.CannotAsk {
		d.changes = append(d.changes, asked(call, worst)...)
	}
	return d
}

func (g *Guard) judgeFor(ctx context.Context, call *Call, how confinement) (*Judge, error) {
	where, err := host.Context(cmp.Or(call.Cwd, call.Project), call.Workspace)
	if err != nil {
		return nil, err
	}
	if project := filepath.ToSlash(call.Project); where.Workspace == "" && filepath.IsAbs(call.Project) &&
		(effect.Layout{Home: where.Home}).Landmark(project) == effect.NoLandmark {
		where.Workspace = project
	}
	if call.CwdIsChosen {
		where.Workspace = call.workspaceFor(where)
	}
	maps.Copy(where.Env, call.Env)
	where.CwdIsGuessed = call.CwdIsGuessed
	judge := g.In(where, filepath.FromSlash(where.Cwd), call.Project)
	var memory state.Memory
	if call.Session != "" {
		if memory, err = g.Store.Recall(call.Session); err != nil {
			return nil, fmt.Errorf("what earlier calls have downloaded cannot be recalled: %w", err)
		}
	}
	// The workspace may be reached through a link.
	actual, _ := filepath.EvalSymlinks(where.Workspace)
	folders := append([]string{actual, call.Project}, call.Roots...)
	switch how {
	case unconfined:
		judge.consents = memory.Consents
		judge.Widen(append(folders, acceptable(call.Proposed, where.Home, where.Env["PATH"])...)...)
	case wrapped:
		judge.Widen(folders...)
	case byRun:
		judge.Where.Folders = []string{filepath.ToSlash(actual)}
	}
	for i := range judge.settings {
		judge.settings[i].Confines = how != unconfined
	}
	judge.mayNotBeShell = call.MayNotBeShell
	judge.UseDisk(ctx, memory)
	judge.UseSaves()
	judge.OpenScratch(filepath.ToSlash(call.Scratch))
	return judge, nil
}

// unattended returns what an ask becomes. A failure, or a change to the guard, in any reading never becomes an allow.
func (j *Judge) unattended(all []*Judgement) analyzer.Verdict {
	verdict := analyzer.Allow
	for i, setting := range j.settings {
		if slices.ContainsFunc(all, func(m *Judgement) bool { return m.all[i].Verdict == analyzer.Ask }) || j.Broken != nil {
			verdict = max(verdict, setting.AskBecomes.Or(analyzer.Ask))
		}
	}
	if j.isUnattended() {
		return analyzer.Deny // the policy is broken, or only another file's asks
	}
	mustStop := func(f analyzer.Finding) bool {
		return f.Verdict() != analyzer.Allow && (f.Rule.Class == analyzer.Input || f.Rule.Lift == analyzer.ByNothing)
	}
	hasStop := func(m *Judgement) bool { return slices.ContainsFunc(m.Findings, mustStop) }
	if verdict == analyzer.Allow && (j.Broken != nil || slices.ContainsFunc(all, hasStop)) {
		return analyzer.Deny
	}
	return verdict
}

func replacesFile(e effect.Effect) bool {
	return e.Kind.Changes() && e.Target.Zone != effect.Temp && !e.Traits.Has(effect.Versioned)
}
