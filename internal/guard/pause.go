package guard

import (
	"slices"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
)

// pauses reports whether a pause passes a stop that no team's policy holds. It passes what would be asked, and what the user's own
// settings deny. It passes no failure, no change to the guard, no loss that could not be saved, and none of the disasters that
// are denied by default: nobody pauses for those, and bashrisk allow can pass them one by one.
func (g *Guard) pauses(call *Call, judge *Judge, all []*Judgement, d *Decision) bool {
	if _, isPaused := g.Store.PausedUntil(time.Now()); !isPaused || call.Session == DoctorSession {
		return false
	}
	if judge.Broken != nil || d.Rule == notSaved || slices.ContainsFunc(all, func(m *Judgement) bool { return judge.outlastsPause(m, call) }) {
		d.notes = append(d.notes, "bashrisk is paused, but a pause does not pass this.")
		return false
	}
	return true
}

func (j *Judge) outlastsPause(judgement *Judgement, call *Call) bool {
	var byDefault *analyzer.Result
	for i, result := range judgement.all[:len(j.Policies.Policies)] {
		for _, f := range result.Findings {
			if f.Verdict() == analyzer.Allow {
				continue
			}
			if f.Rule.Class == analyzer.Input || f.Rule.Lift == analyzer.ByNothing {
				return true
			}
			if byDefault == nil {
				byDefault = j.analyze(j.checkers[i], judgement.Source, call.FileTool, analyzer.Dev)
			}
			if slices.ContainsFunc(byDefault.Findings, func(other analyzer.Finding) bool {
				return other.Verdict() == analyzer.Deny && other.Span == f.Span
			}) {
				return true
			}
		}
	}
	return false
}
