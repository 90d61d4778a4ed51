package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// The managed file counts twice. It is the first layer of the user's policy, where later files and flags can change what it says.
// And it is the Judge's last setting, alone: each command is analyzed again with its programs only, and with no remembered approval.
// That second answer is the floor. Since nothing of the user's goes into it, nothing of the user's can lower it.

func (j *Judge) isFloor(setting int) bool { return setting == len(j.Policies.Policies) }

// managedGlobs returns the managed file's path, and where it leads.
func (g *Guard) managedGlobs(floor *config.Floor) []string {
	if g.ManagedFile == "" {
		return nil
	}
	globs := []string{config.QuoteGlob(filepath.ToSlash(g.ManagedFile))}
	if floor != nil {
		if actual, err := filepath.EvalSymlinks(g.ManagedFile); err == nil && actual != g.ManagedFile {
			globs = append(globs, config.QuoteGlob(filepath.ToSlash(actual)))
		}
	}
	return globs
}

// raiseTo adds the floor's stops that a judgement lacks.
func (m *Judgement) raiseTo(floor *analyzer.Result, wraps bool) {
	m.floor = floor
	missing := slices.DeleteFunc(slices.Clone(floor.Findings), func(held analyzer.Finding) bool {
		return held.Verdict() == analyzer.Allow || slices.ContainsFunc(m.Findings, func(f analyzer.Finding) bool {
			return f.Rule.ID == held.Rule.ID && f.Span == held.Span && f.Verdict() >= held.Verdict()
		})
	})
	if len(missing) > 0 {
		m.Revise(func(findings []analyzer.Finding) []analyzer.Finding { return append(findings, missing...) })
	}
	// A user's own program must not get around confinement by passing for understood.
	m.Complete = m.Complete && (floor.Complete || !wraps)
}

// IsHeld reports whether the managed policy stops a command, whatever else does.
func (m *Judgement) IsHeld() bool { return m.floor != nil && m.floor.Verdict != analyzer.Allow }

// floorVerdict returns the least that the hook may answer.
func (j *Judge) floorVerdict(all []*Judgement) analyzer.Verdict {
	least := analyzer.Allow
	for _, judgement := range all {
		if judgement.IsHeld() {
			least = max(least, judgement.floor.Verdict)
		}
	}
	if least == analyzer.Ask {
		return j.Policies.Floor.AskBecomes.Or(least)
	}
	return least
}

// hidesFromSaving reports whether a user's own programs could keep a loss from being saved that the floor wants saved.
func (j *Judge) hidesFromSaving() bool {
	floor := j.Policies.Floor
	knowsMore := func(p config.Policy) bool { return len(p.Programs) > len(floor.Programs) }
	return floor.Saves() && slices.ContainsFunc(j.Policies.Policies, knowsMore)
}

// markStop gives a stop its id, and says which policy holds it, if any does.
func (j *Judge) markStop(call *Call, all []*Judgement, d *Decision) {
	d.Ref, d.notes = call.digest()[:idLength], j.EndedTrust()
	floor := j.Policies.Floor
	holdsEveryStop := floor != nil && (floor.IsBroken || floor.AskBecomes.Or(analyzer.Ask) == analyzer.Deny)
	if holdsEveryStop || j.floorVerdict(all) != analyzer.Allow || d.Rule == notSaved && floor.HoldsDefaults() {
		d.HeldBy, d.notes = floor.Path, append(d.notes, j.FloorNote())
		return
	}
	for _, judgement := range all {
		if d.HeldBy = j.deniedByProject(judgement, call.FileTool); d.HeldBy != "" {
			d.notes = append(d.notes, "The project's policy "+d.HeldBy+" denies this, so no grant or pause can pass it.")
			return
		}
	}
}

// FloorNote says that the managed policy holds a stop.
func (j *Judge) FloorNote() string {
	return "The managed policy " + j.Policies.Floor.Path + " holds this, so no setting, grant or pause can pass it."
}

// EndedTrust returns a sentence for each of the project's files that has changed since the user trusted it.
func (j *Judge) EndedTrust() (notes []string) {
	for _, file := range j.Policies.Files {
		if file.TrustEnded {
			notes = append(notes, "The settings in "+file.Path+" have changed since it was trusted, so it can only tighten the policy "+
				"until the user has read it and run bashrisk trust again.")
		}
	}
	return notes
}

// deniedByProject returns the innermost of the project's files that denies a command in its own words; "" if none does.
func (j *Judge) deniedByProject(judgement *Judgement, fileTool bool) string {
	for _, file := range slices.Backward(j.Policies.Files) {
		if !file.IsProject || judgement.Verdict != analyzer.Deny {
			continue
		}
		setting := judgement.setting
		setting.Policy = inEveryWorkTree(file)
		// The file's own programs come last, so that none of the user's takes their place.
		checker, err := j.checkers[0].Knowing(file.Policy.Programs...)
		if err == nil && setting.Denies(j.analyze(checker, judgement.Source, fileTool, file.Policy.Profile.Value())) {
			return file.Path
		}
	}
	return ""
}

// inEveryWorkTree returns a file's policy, with what it protects also protected behind links, and in the other work trees.
func inEveryWorkTree(file config.File) *config.Policy {
	folder := func(name string) string { return config.QuoteGlob(filepath.ToSlash(filepath.Dir(name))) + "/" }
	alike := config.Policy{Paths: config.Paths{Protected: throughLinks(file.Policy.Paths.Protected)}}
	for _, other := range host.InOtherWorkTrees(file.Path) {
		for _, glob := range file.Policy.Paths.Protected {
			if rest, isInside := strings.CutPrefix(glob, folder(file.Path)); isInside {
				alike.Paths.Protected = append(alike.Paths.Protected, folder(other)+rest)
			}
		}
	}
	return new(file.Policy.With(&alike))
}
