package guard

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

const idLength = state.IDLength

// settleStop gives a decision the last word of the floor, and passes a stop that a person has paused or allowed, where they can.
func (g *Guard) settleStop(call *Call, judge *Judge, all []*Judgement, d *Decision) {
	if d.Verdict = max(d.Verdict, judge.floorVerdict(all)); d.Verdict == analyzer.Allow {
		return
	}
	switch judge.markStop(call, all, d); {
	case d.HeldBy != "":
	case g.pauses(call, judge, all, d):
		d.Verdict, d.Paused = analyzer.Allow, true
	default:
		g.useGrant(call, d)
	}
}

// useGrant passes a stop that a person has allowed, and else says how they can.
func (g *Guard) useGrant(call *Call, d *Decision) {
	digest := call.digest()
	d.ID = digest[:idLength]
	use := func(digest string) bool { return g.Store.UseGrant(digest, time.Now()) }
	// The first release granted a file tool its file, whatever the content.
	anyContent := *call
	anyContent.Content = ""
	d.Granted = call.wasGranted || use(digest) || call.Content != "" && use(anyContent.digest()) ||
		!d.staysPut && slices.ContainsFunc(call.digestsInOtherWorkTrees(), use)
	if d.Granted {
		d.Verdict = analyzer.Allow
	}
}

// digestsInOtherWorkTrees returns those of the same call in each, where it may spell the work tree out, as a file tool does.
func (c *Call) digestsInOtherWorkTrees() (digests []string) {
	root, found := host.RepositoryRoot(c.Cwd)
	if !found || !filepath.IsAbs(root) {
		return nil
	}
	for _, tree := range host.OtherWorkTrees(root) {
		moved := *c
		moved.Cwd = tree + c.Cwd[len(root):]
		digests = append(digests, moved.digest())
		moved.Readings = nil
		for _, reading := range c.Readings {
			moved.Readings = append(moved.Readings, strings.ReplaceAll(reading, filepath.ToSlash(root)+"/", filepath.ToSlash(tree)+"/"))
		}
		digests = append(digests, moved.digest())
	}
	return slices.Compact(digests)
}

// staysPut reports whether a call would destroy something else in another work tree: its files, or the branch that it is on.
// Of one that could not be analyzed, that cannot be told.
func staysPut(judgement *Judgement) bool {
	return slices.ContainsFunc(judgement.Findings, func(f analyzer.Finding) bool {
		e := f.Effect
		switch {
		case f.Verdict() == analyzer.Allow:
			return false
		case e == nil || f.Rule.Class == analyzer.Input:
			return true
		case e.Resource.Kind == "branch":
			return !slices.ContainsFunc(e.Calls, func(call *effect.Call) bool { return slices.Contains(call.Words, e.Resource.Name) })
		default:
			replaces := e.Kind == effect.Write && e.Stake != nil && !e.Traits.Has(effect.Edits)
			return replaces || e.Kind == effect.Discard || e.Kind == effect.Delete || e.Kind == effect.DropData
		}
	})
}
