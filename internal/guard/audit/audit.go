// Package audit replays past tool calls against a policy. Nothing is run.
package audit

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/batch"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// A Report is what a policy would have made of a history.
type Report struct {
	Calls  int `json:"calls"`
	Files  int `json:"files"`
	Broken int `json:"broken_lines"`
	// Unread counts further calls, which could not be judged.
	Unread int `json:"unread_calls"`
	Counts
	// Commands counts the calls of a shell, and Approvable those that each level of auto_approve would approve.
	Commands   int            `json:"commands"`
	Approvable map[string]int `json:"approvable"`
	// Approved counts those that the policy approves as it is.
	Approved   int                `json:"approved"`
	Rules      map[string]*Counts `json:"rules"`
	Categories map[string]*Counts `json:"categories"`
	// Entries are the lines of policy that would end the most prompts.
	Entries []Entry `json:"entries"`
	Stops   []Stop  `json:"stops"`
}

// Counts are calls by verdict.
type Counts struct {
	Allow int `json:"allow"`
	Ask   int `json:"ask"`
	Deny  int `json:"deny"`
}

func (c *Counts) add(verdict analyzer.Verdict) {
	switch verdict {
	case analyzer.Allow:
		c.Allow++
	case analyzer.Ask:
		c.Ask++
	case analyzer.Deny:
		c.Deny++
	}
}

func addTo(counts map[string]*Counts, name string, verdict analyzer.Verdict) {
	counts[name] = cmp.Or(counts[name], &Counts{})
	counts[name].add(verdict)
}

// A Stop is a call that would not have passed.
type Stop struct {
	Verdict string `json:"verdict"`
	Rule    string `json:"rule"`
	Reason  string `json:"reason"`
	Command string `json:"command"`
	// Shown names a file tool's call as itself.
	Shown string `json:"shown,omitempty"`
	Cwd   string `json:"cwd"`
}

// An Entry is a setting, and how many prompts it was tried on and ended.
type Entry struct {
	TOML  string `json:"toml"`
	Calls int    `json:"calls"`
}

// Run judges each call as the hook would, though without the disk, which has changed since.
// The error is that of a broken policy.
func Run(g *guard.Guard, history *History) (*Report, error) {
	r := &Report{
		Calls: len(history.Calls), Files: history.Files, Broken: history.Broken, Unread: history.Unread(),
		Rules: map[string]*Counts{}, Categories: map[string]*Counts{},
		Approvable: map[string]int{config.ApproveHarmless.String(): 0, config.ApproveProject.String(): 0}, Stops: []Stop{},
	}
	type place struct{ agent, project, workspace, cwd string }
	judges := map[place]*guard.Judge{}
	var prompts []prompt
	broken := map[string]error{}
	for i := range history.Calls {
		call := &history.Calls[i]
		here := place{call.Agent, call.Project, call.Workspace, call.Cwd}
		if judges[here] == nil {
			judges[here] = judgeFor(g, call)
		}
		judge := judges[here]
		if judge.Broken != nil {
			broken[judge.Broken.Error()] = judge.Broken
		}
		judgement := r.add(judge, call)
		if remedy := judge.Remedy(call, judgement); remedy != nil && !isWorthAPrompt(judgement) {
			prompts = append(prompts, prompt{judge, call, remedy})
		}
	}
	r.Entries = entriesFor(prompts)
	return r, errors.Join(slices.Collect(maps.Values(broken))...)
}

func judgeFor(g *guard.Guard, call *guard.Call) *guard.Judge {
	if call.Agent == batchLine {
		return g.In(batch.Context("", call.Project, call.Cwd, nil))
	}
	where, _ := host.Context(call.Cwd, call.Workspace) // without a folder, the rest still holds
	if call.Workspace == "" && call.Project != "" {
		// A folder that the call itself names is no more its workspace than one that it changes to.
		started, _ := host.Context(call.Project, "")
		where.Workspace = cmp.Or(started.Workspace, started.Cwd)
	}
	// A history may come from another machine or user.
	anchor := cmp.Or(where.Workspace, where.Cwd)
	if names := strings.SplitN(anchor, "/", 4); !effect.Within(anchor, where.Home) && len(names) == 4 {
		if home := path.Join("/", names[1], names[2]); (effect.Layout{Home: where.Home}).Landmark(home) == effect.HomeDir {
			where.Home = home
		}
	}
	judge := g.In(where, where.Cwd, where.Workspace)
	judge.Widen()
	judge.OpenScratch("")
	return judge
}

func (r *Report) add(judge *guard.Judge, call *guard.Call) *guard.Judgement {
	judgement := judge.CheckCall(call)
	r.Counts.add(judgement.Verdict)
	if !call.FileTool {
		r.Commands++
		for level, ok := judge.Level(judgement); ok && level <= config.ApproveProject; level++ {
			r.Approvable[level.String()]++
		}
		if judge.Approves(judgement) {
			r.Approved++
		}
	}
	if judgement.Verdict != analyzer.Allow {
		worst := judgement.Worst()
		addTo(r.Rules, worst.Rule.ID, judgement.Verdict)
		addTo(r.Categories, worst.Category.String(), judgement.Verdict)
		source := judgement.Source
		command := mask.Read(source, judgement.Calls, len(source))
		r.Stops = append(r.Stops, Stop{
			Verdict: judgement.Verdict.String(), Rule: worst.Rule.ID, Reason: command.Message(worst.Message),
			Command: command.Part(effect.Span{End: len(source)}), Shown: call.ShownAs(judgement.Result), Cwd: call.Cwd,
		})
	}
	return judgement
}
