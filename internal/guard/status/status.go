// Package status sums up how a folder is guarded right now. It only reads files.
package status

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/install"
	"github.com/bashrisk/bashrisk/internal/guard/journal"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// A Report is the status in one folder.
type Report struct {
	// Agents are those that this machine has, or that have called.
	Agents []Agent `json:"agents"`
	Policy Policy  `json:"policy"`
	// PausedUntil is zero without a pause.
	PausedUntil time.Time `json:"paused_until,omitzero"`
	Grants      []Grant   `json:"grants"`
	// Calls and Stops count those of the last 24 hours, in any folder.
	Calls int `json:"calls"`
	Stops int `json:"stops"`
	// Problems are why some of the state could not be read.
	Problems []string `json:"problems"`
}

// A Standing is whether an agent calls the hook.
type Standing string

// The standings. Elsewhere is that of a caller that no agent's settings show, such as a framework or bashrisk run.
const (
	Guarded   Standing = "guarded"
	Skipped   Standing = "skipped"
	NoHook    Standing = "no-hook"
	Elsewhere Standing = "elsewhere"
)

// An Agent is how one is guarded.
type Agent struct {
	Name     string   `json:"name"`
	Standing Standing `json:"state"`
	// Files hold its hook, and Problems are why it would skip that.
	Files    []string  `json:"files"`
	Problems []string  `json:"problems"`
	LastCall time.Time `json:"last_call,omitzero"`
}

// A Policy is what all the files come to.
type Policy struct {
	// Profiles has the user's first, and then any other that judges too: an untrusted file's or the floor's.
	Profiles    []string `json:"profiles"`
	AutoApprove string   `json:"auto_approve"`
	AskBecomes  string   `json:"ask_becomes"`
	Saves       bool     `json:"saves"`
	Wraps       bool     `json:"wraps"`
	Files       []File   `json:"files"`
	// Errors make every call a stop. Warnings name what is left out of a file.
	Errors   []string `json:"errors"`
	Warnings []string `json:"warnings"`
}

// An Owner is whose a policy file is.
type Owner string

// The owners.
const (
	Managed Owner = "managed"
	User    Owner = "user"
	Project Owner = "project"
)

// A File is one of the policy's.
type File struct {
	Path       string `json:"path"`
	Owner      Owner  `json:"owner"`
	Trusted    bool   `json:"trusted"`
	TrustEnded bool   `json:"trust_ended"`
	// Sets are the names at its top.
	Sets []string `json:"sets"`
}

// A Grant is a call that a person has allowed.
type Grant struct {
	ID      string    `json:"id"`
	Command string    `json:"command"`
	Folder  string    `json:"folder"`
	Until   time.Time `json:"until"`
	Once    bool      `json:"once"`
}

// Of returns the status of a place.
func Of(g *guard.Guard, where analyzer.Context, now time.Time) *Report {
	const day = 24 * time.Hour
	activity, logErr := journal.ActivityIn(g.Store, now.Add(-day))
	grants, grantsErr := g.Store.Grants(now)
	r := &Report{
		Agents: agentsIn(filepath.FromSlash(where.Layout().Workspace), activity.LastCall),
		Policy: policyOf(g.In(where, filepath.FromSlash(where.Cwd))), Grants: grantsOf(grants),
		Calls: activity.Calls, Stops: activity.Stops, Problems: linesOf(logErr, grantsErr),
	}
	if until, isPaused := g.Store.PausedUntil(now); isPaused {
		r.PausedUntil = until
	}
	return r
}

func linesOf(problems ...error) []string {
	lines := []string{}
	for _, problem := range problems {
		if problem != nil {
			lines = append(lines, strings.Split(problem.Error(), "\n")...)
		}
	}
	return lines
}

func agentsIn(project string, lastCall map[string]time.Time) []Agent {
	agents := []Agent{}
	for _, known := range install.Agents() {
		s := known.State(project)
		if s.Standing == install.Absent {
			continue
		}
		standing := map[install.Standing]Standing{install.NoHook: NoHook, install.Skipped: Skipped, install.Guarded: Guarded}[s.Standing]
		agents = append(agents, Agent{known.Name, standing, append([]string{}, s.Files...), linesOf(s.Why), lastCall[known.Name]})
	}
	for _, name := range slices.Sorted(maps.Keys(lastCall)) {
		if name != "" && !slices.ContainsFunc(agents, func(agent Agent) bool { return agent.Name == name }) {
			agents = append(agents, Agent{name, Elsewhere, []string{}, []string{}, lastCall[name]})
		}
	}
	return agents
}

// policyOf takes the strictest of each setting, as the hook does.
func policyOf(judge *guard.Judge) Policy {
	set := &judge.Policies
	p := Policy{Files: []File{}, Errors: linesOf(judge.Broken), Warnings: linesOf(set.Warnings...)}
	p.Saves = set.Policies[0].Undo.Save != config.Off
	approval, becomes := config.ApproveProject, analyzer.Allow
	addProfile := func(profile config.Profile) {
		if name := profile.Value().String(); !slices.Contains(p.Profiles, name) {
			p.Profiles = append(p.Profiles, name)
		}
	}
	for i := range set.Policies {
		one := &set.Policies[i]
		addProfile(one.Profile)
		approval, becomes = min(approval, one.AutoApprove), max(becomes, one.AskBecomes.Or(analyzer.Ask))
		p.Wraps = p.Wraps || one.Run.Wrap == config.On
	}
	if set.Floor != nil && set.Floor.Profile != 0 {
		addProfile(set.Floor.Profile)
	}
	p.AutoApprove, p.AskBecomes = approval.String(), becomes.String()
	for _, file := range set.Files {
		owner := User
		if file.Managed {
			owner = Managed
		} else if file.IsProject {
			owner = Project
		}
		p.Files = append(p.Files, File{file.Path, owner, file.Trusted, file.TrustEnded, file.Sets()})
	}
	return p
}

func grantsOf(kept []state.Grant) []Grant {
	grants := []Grant{}
	for _, grant := range kept {
		grants = append(grants, Grant{grant.ID(), mask.Text(grant.Command), grant.Folder, grant.Until, grant.Once})
	}
	return grants
}
