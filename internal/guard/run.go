package guard

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/policy"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// runAgent stands for bashrisk run in the log.
const runAgent = "run"

// A RunDecision is the decision on a command that bashrisk run is to run, with all that it rests on.
type RunDecision struct {
	Decision
	Result   *analyzer.Result
	Layout   effect.Layout
	Policies []config.Policy
	Floor    *config.Floor
	// Own are the globs of the files that hold bashrisk's policy, state and hook entries.
	Own []string

	call      *Call
	judge     *Judge
	judgement *Judgement
}

// DecideRun judges a command as the hook would. An empty workspace stands for the repository around the working directory.
func (g *Guard) DecideRun(ctx context.Context, argv []string, workspace string) (*RunDecision, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return nil, fmt.Errorf("cannot tell the working directory: %w", err)
	}
	call := &Call{
		Agent: runAgent, Tool: "run", ID: strconv.Itoa(os.Getpid()), Readings: []string{quote.Command(argv...)}, Cwd: cwd, Workspace: workspace,
	}
	judge, err := g.judgeFor(ctx, call, byRun)
	if err != nil {
		return nil, err
	}
	if judge.Broken != nil {
		return nil, judge.Broken
	}
	if workspace != "" && judge.Where.Layout().Workspace == "" {
		return nil, fmt.Errorf("%s holds a home, so it cannot be the workspace", workspace)
	}
	judgement := judge.CheckCall(call)
	h := &RunDecision{
		Decision: Decision{Verdict: judgement.Verdict, calls: judgement.Calls, staysPut: true, basis: basis{judge, judgement, time.Now()}},
		Result:   judgement.Result, Layout: judge.Where.Layout(), Policies: judge.Policies.Policies, Own: judge.settings[0].Own,
		Floor: judge.Policies.Floor, call: call, judge: judge, judgement: judgement,
	}
	if judgement.Verdict != analyzer.Allow {
		judge.explain(&h.Decision, judgement, false)
		judge.markStop(call, []*Judgement{judgement}, &h.Decision)
	}
	return h, nil
}

// SaveRun keeps what a command that may run could lose. If a predicted loss cannot be kept, it no longer passes.
func (g *Guard) SaveRun(ctx context.Context, h *RunDecision) {
	if h.Verdict != analyzer.Deny {
		all := []*Judgement{h.judgement}
		if g.save(ctx, h.call, h.judge, all, &h.Decision); h.Rule == notSaved {
			h.judge.markStop(h.call, all, &h.Decision)
		}
	}
}

// SettleRun notes what the command has changed.
func (g *Guard) SettleRun(ctx context.Context, h *RunDecision) {
	if h.saved != "" {
		_ = g.Settle(ctx, h.call) // without that, it is found out by comparing
	}
}

// ApplyGrant passes a stop that a person has allowed by its id. It logs the stop, which is where bashrisk allow finds that id.
func (g *Guard) ApplyGrant(h *RunDecision) {
	if h.HeldBy == "" {
		g.useGrant(h.call, &h.Decision)
	}
	_ = g.Record(h.call, &h.Decision) // the verdict stands without its record
}

// confined returns a call as bashrisk run would have it, if a policy wants that and the call is not fully understood; else "".
func (g *Guard) confined(call *Call, judge *Judge, judgement *Judgement) string {
	wraps := func(p config.Policy) bool { return p.Run.Wrap == config.On }
	if call.FileTool || call.MayNotBeShell || judgement.Complete || !slices.ContainsFunc(judge.Policies.Policies, wraps) {
		return ""
	}
	self, err := os.Executable()
	if err != nil {
		self = "bashrisk"
	}
	if isConfined(judgement.Result, self) || onlyInstallsForSystem(judgement.Result) {
		return ""
	}
	// The hook has decided, with a memory of the conversation that run lacks.
	words := []string{self, "run", "--yes"}
	if named, err := filepath.Abs(g.NamedFile); g.NamedFile != "" && err == nil {
		words = append(words, "--policy", named)
	}
	if g.Override.Profile != 0 {
		words = append(words, "--profile", g.Override.Profile.Value().String())
	}
	if workspace := judge.Where.Workspace; workspace != "" && !call.CwdIsGuessed {
		words = append(words, "--workspace", workspace)
	}
	return quote.Command(append(words, "--", "bash", "-c", call.Readings[0])...)
}

// onlyInstallsForSystem reports whether all that is unseen is the work of the system's own package manager, which no grant suits.
func onlyInstallsForSystem(result *analyzer.Result) bool {
	isSystems := func(e effect.Effect) bool {
		return e.Kind == effect.Install && e.Traits.Has(effect.SystemWide) && e.ProgramTraits.Has(effect.InstallsForSystem)
	}
	return slices.ContainsFunc(result.Effects, isSystems) &&
		!slices.ContainsFunc(result.Effects, func(e effect.Effect) bool { return e.IsUnseenCode() && !isSystems(e) }) &&
		!slices.ContainsFunc(result.Assumptions, func(a effect.Assumption) bool { return a.Incomplete })
}

// isConfined reports whether all that is not understood of a command is under bashrisk run already.
func isConfined(result *analyzer.Result, self string) bool {
	var runs []effect.Span
	for _, call := range result.Calls {
		if program := call.Words[0]; (program == "bashrisk" || program == self) && call.Wrappers == 0 && policy.IsRun(&call) {
			runs = append(runs, call.Span)
		}
	}
	isFree := func(call *effect.Call) bool { return !slices.Contains(runs, policy.Outermost(call).Span) }
	isOutside := func(e effect.Effect) bool {
		return e.IsUnseenCode() && !slices.Contains(runs, e.Command) && (len(e.Calls) == 0 || slices.ContainsFunc(e.Calls, isFree))
	}
	return len(runs) > 0 && len(result.Exported) == 0 && !slices.ContainsFunc(result.Effects, isOutside)
}
