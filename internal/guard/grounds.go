package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// bashrisk why has to tell what was true when a call was stopped. By then the disk and the policy may have changed, and the log
// has the command only masked and clipped. So the grounds are worked out once the agent has its answer, and logged with the stop.

// timeForGrounds is how long after the start of a decision the call is still judged again, to try a way past the stop.
// A line that came too late would be lost, and with it the id for bashrisk allow.
const timeForGrounds = 600 * time.Millisecond

// A basis is what a decision rests on. It is zero for a call that was not judged.
type basis struct {
	judge     *Judge
	judgement *Judgement
	started   time.Time
}

func (b basis) hasTime() bool { return time.Since(b.started) < timeForGrounds }

// groundsOf returns those of a stop. secrets are the logged command's.
func (g *Guard) groundsOf(call *Call, d *Decision, secrets *mask.Command) *state.Grounds {
	grounds := &state.Grounds{Advice: maskedBy(secrets, d.Advice), ByGrant: d.ID != ""}
	judge, judgement := d.basis.judge, d.basis.judgement
	if judge == nil || judgement.Verdict == analyzer.Allow || judgement.Worst().Rule.ID != d.Rule {
		return grounds
	}
	if judgement.Source != call.Readings[0] {
		secrets = mask.Read(judgement.Source, judgement.Calls, maxLogged)
	}
	if span := partOf(judgement); !call.FileTool && span.End-span.Start < len(strings.TrimSpace(judgement.Source)) {
		grounds.Part = shortened(secrets.Part(span))
	}
	grounds.Policy = g.linesBehind(call, d)
	grounds.Also = g.linesBeside(d, grounds.Policy)
	if !grounds.ByGrant || len(call.Readings) > 1 || judge.Broken != nil || !d.basis.hasTime() {
		return grounds
	}
	grounds.ByPause = call.Agent != runAgent && !judge.outlastsPause(judgement, call)
	if remedy := judge.Remedy(call, judgement); d.basis.hasTime() && (remedy == nil || !judge.isProjectsHost(remedy.Host)) {
		if grounds.ByEntry = judge.Passes(remedy, call); grounds.ByEntry != nil {
			grounds.ByEntry.File = absolute(cmp.Or(g.NamedFile, g.UserFile))
		}
	}
	return grounds
}

// partOf returns the simple command of the worst finding, with the start of its pipeline.
func partOf(judgement *Judgement) effect.Span {
	f := judgement.Worst()
	span, source := f.Span, judgement.Source
	if e := f.Effect; e != nil && e.Command.End > e.Command.Start {
		span = effect.Span{Start: min(span.Start, e.Command.Start), End: max(span.End, e.Command.End)}
	} else if span.End <= len(source) { // as for a syntax error, which points at one character
		rest, _, _ := strings.Cut(source[span.End:], "\n")
		span = effect.Span{Start: strings.LastIndexByte(source[:span.Start], '\n') + 1, End: span.End + len(rest)}
	}
	for _, call := range slices.Backward(judgement.Calls) {
		if call.Span.End < span.Start && span.Start <= len(source) && strings.Trim(source[call.Span.End:span.Start], " \t\n\\") == "|" {
			span.Start = call.Span.Start
		}
	}
	return span
}

// isProjectsHost reports whether a project's file lists a host, and so replaces what the user's file says of it.
func (j *Judge) isProjectsHost(host string) bool {
	return slices.ContainsFunc(j.Policies.Files, func(file config.File) bool {
		return file.IsProject && file.Policy.Network.Domains[host] != nil
	})
}

func absolute(file string) string {
	if whole, err := filepath.Abs(file); err == nil {
		return whole
	}
	return file
}
