// Package config reads the policy files of a user and a project.
package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
)

// A Policy is what one file says, or several together. Its zero values stand for the defaults.
type Policy struct {
	Version     int      `toml:"version"`
	Profile     Profile  `toml:"profile"`
	AutoApprove Approval `toml:"auto_approve"`
	AskBecomes  Verdict  `toml:"ask_becomes"`
	// Production are the names of contexts, profiles and hosts, in which a star stands for any text.
	Production []string           `toml:"production"`
	Rules      map[string]Ruling  `toml:"rules"`
	Categories map[string]Ruling  `toml:"categories"`
	Paths      Paths              `toml:"paths"`
	Branches   Branches           `toml:"branches"`
	Network    Network            `toml:"network"`
	Commands   Commands           `toml:"commands"`
	Packages   Packages           `toml:"packages"`
	Programs   []analyzer.Program `toml:"program"`
	Tools      []Tool             `toml:"tool"`
	Run        Run                `toml:"run"`
	Undo       Undo               `toml:"undo"`
	Lint       Lint               `toml:"lint"`
}

// A Ruling is the verdict that a team gives some findings, and what it has to say about them.
type Ruling struct {
	Verdict Verdict `toml:"verdict"`
	Message string  `toml:"message"`
}

// UnmarshalText reads a ruling that is only a verdict.
func (r *Ruling) UnmarshalText(text []byte) error { return r.Verdict.UnmarshalText(text) }

// Paths are globs. Once loaded, they are absolute.
type Paths struct {
	Protected []string `toml:"protected"`
	Writable  []string `toml:"writable"`
}

// Branches are names, in which a star stands for any text, and HEAD for the default branch.
type Branches struct {
	Protected []string `toml:"protected"`
}

// Network says which hosts may be addressed.
type Network struct {
	// Domains has the HTTP methods for each glob of host names.
	Domains map[string][]string `toml:"domains"`
	// Others is the verdict on what Domains does not allow.
	Others Verdict `toml:"others"`
}

// Commands are entries by their verdict.
type Commands struct {
	Allow []Entry `toml:"allow"`
	Ask   []Entry `toml:"ask"`
	Deny  []Entry `toml:"deny"`
}

// Packages are names such as "left-pad" or "npm:@shop/*", by their verdict.
type Packages struct {
	Allow []string `toml:"allow"`
	Deny  []string `toml:"deny"`
}

// With returns the policy as a later file changes it. Settings are replaced, and lists add up.
func (p Policy) With(later *Policy) Policy {
	return Policy{
		Profile: cmp.Or(later.Profile, p.Profile), AutoApprove: cmp.Or(later.AutoApprove, p.AutoApprove),
		AskBecomes: cmp.Or(later.AskBecomes, p.AskBecomes), Production: slices.Concat(p.Production, later.Production),
		Rules: merged(p.Rules, later.Rules), Categories: merged(p.Categories, later.Categories),
		Paths:    Paths{slices.Concat(p.Paths.Protected, later.Paths.Protected), slices.Concat(p.Paths.Writable, later.Paths.Writable)},
		Branches: Branches{slices.Concat(p.Branches.Protected, later.Branches.Protected)},
		Network:  Network{merged(p.Network.Domains, later.Network.Domains), cmp.Or(later.Network.Others, p.Network.Others)},
		Commands: Commands{
			slices.Concat(p.Commands.Allow, later.Commands.Allow), slices.Concat(p.Commands.Ask, later.Commands.Ask),
			slices.Concat(p.Commands.Deny, later.Commands.Deny),
		},
		Packages: Packages{slices.Concat(p.Packages.Allow, later.Packages.Allow), slices.Concat(p.Packages.Deny, later.Packages.Deny)},
		Programs: slices.Concat(p.Programs, later.Programs), Tools: slices.Concat(p.Tools, later.Tools),
		Run: p.Run.With(&later.Run), Undo: p.Undo.With(&later.Undo),
	}
}

func merged[V any](earlier, later map[string]V) map[string]V {
	if len(earlier) == 0 {
		return later
	}
	both := maps.Clone(earlier)
	maps.Copy(both, later)
	return both
}
