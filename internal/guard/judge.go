package guard

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/advisory"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/host/disk"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// A Judge weighs commands in one place, by the policies that hold there.
type Judge struct {
	Where    analyzer.Context
	Policies config.Set
	// Broken is why a policy file could not be read.
	Broken error

	// checkers and settings are those of each of the Policies, and last of the floor if there is one.
	checkers []*analyzer.Checker
	settings []policy.Setting
	// disk is nil unless it is looked at.
	disk inspector
	// hookFiles are the Guard's.
	hookFiles []string
	// consents are what a person has approved in the conversation.
	consents []state.Consent
	// mayNotBeShell is the Call's.
	mayNotBeShell bool
}

// In returns the Judge for a place. folders are where policy files are looked for.
func (g *Guard) In(where analyzer.Context, folders ...string) *Judge {
	j, layout := &Judge{Where: where, hookFiles: g.HookFiles}, where.Layout()
	loader := config.Loader{
		Checker: g.Checker, ManagedFile: g.ManagedFile, UserFile: g.UserFile, Named: g.NamedFile, Override: g.Override, Trusts: g.Trusts,
		Repository: func() string {
			root, _ := host.RepositoryRoot(filepath.FromSlash(where.Cwd))
			return filepath.ToSlash(root)
		},
	}
	j.Policies, j.Broken = loader.Load(layout, folders...)
	setting := policy.Setting{Layout: layout, Env: where.Env, Managed: g.managedGlobs(j.Policies.Floor)}
	setting.Own = append(g.ownFiles(layout, j.Policies.Files), setting.Managed...)
	setting.Sealed = []string{config.QuoteGlob(layout.Home) + "/.local/state/bashrisk/" + filepath.Base(g.Store.PauseFile())}
	if g.Store.Dir != "" {
		setting.Advisories = &advisory.Screener{Path: advisory.FileIn(g.Store.Dir)}
		setting.Sealed = append(setting.Sealed, config.QuoteGlob(filepath.ToSlash(g.Store.PauseFile())))
	}
	add := func(p *config.Policy) {
		checker, _ := g.Checker.Knowing(p.Programs...) // loading has checked them
		setting.Policy = p
		j.checkers, j.settings = append(j.checkers, checker), append(j.settings, setting)
	}
	for i := range j.Policies.Policies {
		add(&j.Policies.Policies[i])
	}
	if floor := j.Policies.Floor; floor != nil {
		add(&floor.Policy)
	}
	return j
}

// Trusts reports whether the user has vouched for a project's file as it is, or else as it was.
// That also holds for the same file in another work tree of the repository.
func (g *Guard) Trusts(path string, content []byte) (still, earlier bool) {
	if still, earlier = g.Store.Trusts(path, content); still {
		return true, false
	}
	for _, other := range host.InOtherWorkTrees(path) {
		stillThere, earlierThere := g.Store.Trusts(other, content)
		if stillThere {
			return true, false
		}
		earlier = earlier || earlierThere
	}
	return false, earlier
}

// UseDisk has the Judge look at what is really there, until ctx ends.
func (j *Judge) UseDisk(ctx context.Context, memory state.Memory) {
	j.Where.Disk, j.Where.Git, j.Where.Tainted, j.Where.Made = disk.NewFS(ctx), disk.NewGit(ctx), memory.Tainted, memory.Made
	j.Where.Now = time.Now()
	j.disk = disk.NewInspector(ctx, j.Where.Layout())
	for i := range j.settings {
		j.settings[i].Disk = j.disk
		if actual := throughLinks(j.settings[i].Paths.Protected); len(actual) > 0 {
			j.settings[i].Policy = new(j.settings[i].With(&config.Policy{Paths: config.Paths{Protected: actual}}))
		}
	}
}

// A Judgement is a result under the strictest policy.
type Judgement struct {
	*analyzer.Result
	Source  string
	setting policy.Setting
	// all has the result under each policy.
	all []*analyzer.Result
	// floor is the last of them, under the managed policy alone; nil without one.
	floor *analyzer.Result
}

// Check judges a command.
func (j *Judge) Check(command string) *Judgement { return j.check(command, false) }

// Weigh judges effects that are already known, under the first policy.
func (j *Judge) Weigh(effects []effect.Effect) *analyzer.Result {
	result := j.checkers[0].Judge(effects, j.Where)
	j.settings[0].Apply(result)
	return result
}

// CheckCall judges a call by the worst of its readings.
func (j *Judge) CheckCall(call *Call) *Judgement {
	forCall := *j
	forCall.mayNotBeShell = call.MayNotBeShell
	var all []*Judgement
	for _, reading := range j.readingsOf(call) {
		all = append(all, forCall.check(reading, call.FileTool))
	}
	return worstOf(all)
}

// worstOf returns the first of those with the highest score.
func worstOf(all []*Judgement) *Judgement {
	return slices.MaxFunc(all, func(a, b *Judgement) int { return a.Score - b.Score })
}

// With returns the Judge as it would be with some more trusted settings. They do not touch the floor.
func (j *Judge) With(change *config.Policy) *Judge {
	changed := *j
	changed.settings = slices.Clone(j.settings)
	for i := range j.Policies.Policies {
		changed.settings[i].Policy = new(j.Policies.Floor.Bound(j.settings[i].With(change)))
	}
	return &changed
}

func (j *Judge) check(command string, fileTool bool) *Judgement {
	judgement := &Judgement{Source: command}
	for i, setting := range j.settings {
		result := j.analyze(j.checkers[i], command, fileTool, setting.Profile.Value())
		judgement.all = append(judgement.all, result)
		if j.isFloor(i) {
			setting.ApplyAsFloor(result)
			judgement.raiseTo(result, j.Policies.Floor.Wraps())
			break
		}
		setting.Apply(result)
		j.liftApproved(result, setting)
		if i == 0 || result.Verdict > judgement.Verdict {
			judgement.Result, judgement.setting = result, setting
		}
	}
	return judgement
}

// analyze returns the result that no policy has revised yet.
func (j *Judge) analyze(checker *analyzer.Checker, command string, fileTool bool, profile analyzer.Profile) *analyzer.Result {
	where := j.Where
	where.Profile = profile
	result := checker.Check(command, where)
	if j.mayNotBeShell {
		excuseOtherLanguages(checker, command, result)
	}
	if fileTool {
		return byEffectsAlone(checker, result, where)
	}
	return result
}

// byEffectsAlone judges a stand-in again, since its own words and hazards mean nothing. What could not be read of it still counts.
func byEffectsAlone(checker *analyzer.Checker, standIn *analyzer.Result, where analyzer.Context) *analyzer.Result {
	result := checker.Judge(standIn.Effects, where)
	result.Tainted = standIn.Tainted
	for _, f := range standIn.Findings {
		if f.Rule.Class == analyzer.Input && f.Verdict() != analyzer.Allow {
			result.Complete = false
			result.Revise(func(findings []analyzer.Finding) []analyzer.Finding { return append(findings, f) })
		}
	}
	return result
}

// Level returns the least level of auto_approve that would approve a judgement, and whether any would.
func (j *Judge) Level(judgement *Judgement) (level config.Approval, approvable bool) {
	for i, setting := range j.settings {
		if j.isFloor(i) && setting.AutoApprove == 0 {
			break
		}
		needed, ok := setting.LevelFor(judgement.all[i])
		level = max(level, needed)
		if !ok || j.isFloor(i) && level > setting.AutoApprove {
			return 0, false
		}
	}
	return level, j.Broken == nil && judgement.Verdict == analyzer.Allow
}

// Approves reports whether every policy approves a judgement.
func (j *Judge) Approves(judgement *Judgement) bool {
	granted := config.ApproveProject
	for _, setting := range j.settings[:len(j.Policies.Policies)] {
		granted = min(granted, setting.AutoApprove)
	}
	if granted <= config.ApproveNothing {
		return false
	}
	level, approvable := j.Level(judgement)
	return approvable && level <= granted
}

// Worst returns the finding that decides a verdict other than allow.
func (m *Judgement) Worst() *analyzer.Finding {
	// Of two with one verdict, the team's own words come first.
	hasWords := func(f *analyzer.Finding) int { return min(len(m.setting.MessageOf(f)), 1) }
	var worst *analyzer.Finding
	for i := range m.Findings {
		f := &m.Findings[i]
		if worst == nil || cmp.Or(cmp.Compare(f.Verdict(), worst.Verdict()), hasWords(f)-hasWords(worst), f.Score-worst.Score) > 0 {
			worst = f
		}
	}
	return worst
}
