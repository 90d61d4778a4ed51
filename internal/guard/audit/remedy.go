package audit

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/host"
)

// A prompt is a call that asks, with the narrowest entry that might pass it.
type prompt struct {
	judge  *guard.Judge
	call   *guard.Call
	remedy *guard.Remedy
}

// isWorthAPrompt reports whether a call is stopped for something that cannot be taken back, so that nobody should be advised
// to pass it unseen, however often it comes.
func isWorthAPrompt(judgement *guard.Judgement) bool {
	return slices.ContainsFunc(judgement.Findings, func(f analyzer.Finding) bool {
		e := f.Effect
		if e == nil || f.Verdict() == analyzer.Allow {
			return false
		}
		switch e.Kind {
		case effect.Expose, effect.Discard, effect.DestroyRemote, effect.Publish, effect.DropData, effect.WriteDevice:
			return true
		default:
			return e.Target.Covers != effect.NoLandmark || e.Target.Zone == effect.Secret || f.Rule.Lift == analyzer.ByExactCommand
		}
	})
}

// entriesFor returns the entries that end the most prompts. Each has been tried on every call that it counts.
func entriesFor(prompts []prompt) []Entry {
	const most = 10
	widen(prompts)
	ended := map[string]int{}
	for _, p := range prompts {
		if addition := p.judge.Passes(p.remedy, p.call); addition != nil {
			ended[addition.Table+"."+addition.Assignment()]++
		}
	}
	entries := []Entry{}
	for _, toml := range slices.SortedFunc(maps.Keys(ended), func(a, b string) int { return cmp.Or(ended[b]-ended[a], cmp.Compare(a, b)) }) {
		entries = append(entries, Entry{toml, ended[toml]})
	}
	return entries[:min(len(entries), most)]
}

// widen gives one remedy to the prompts that belong together: all the methods of a host, and the folder that holds
// all that is changed in one repository, or else in one folder such as ~/notes.
func widen(prompts []prompt) {
	shared := map[string]*guard.Remedy{}
	for i := range prompts {
		p := &prompts[i]
		own := p.remedy
		if own.Command != nil {
			continue
		}
		group := cmp.Or(own.Host, groupOf(p.judge, own.Folder))
		all := shared[group]
		if all == nil {
			shared[group] = own
			continue
		}
		folder := all.Folder
		for own.Folder != "" && !effect.Within(own.Folder, folder) {
			folder = path.Dir(folder)
		}
		// Beside a project, the folder that holds two others holds the project too, and so stays closed.
		if own.Host != "" || p.judge.MayOpen(folder) {
			all.Folder, all.Methods = folder, slices.Compact(slices.Sorted(slices.Values(append(all.Methods, own.Methods...))))
			p.remedy = all
		}
	}
}

func groupOf(judge *guard.Judge, folder string) string {
	top := judge.TopFolder(folder)
	if root, found := host.RepositoryRoot(folder); found && effect.Within(root, top) {
		return root
	}
	return top
}
