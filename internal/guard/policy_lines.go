package guard

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

func (g *Guard) sourcesOf(d *Decision) sources {
	s := sources{files: slices.Clone(d.basis.judge.Policies.Files), flags: &g.Override}
	// A later file overrides an earlier one, except the one that holds the stop.
	slices.Reverse(s.files)
	if at := slices.IndexFunc(s.files, func(file config.File) bool { return file.Path == d.HeldBy }); at >= 0 {
		s.files, s.flags = slices.Insert(s.files, 0, s.files[at]), &config.Policy{}
	}
	return s
}

// findCause adds the item of a list that makes a finding, and reports whether one does.
func (s *sources) findCause(f *analyzer.Finding, judgement *Judgement) bool {
	return s.find(func(file *config.File) (config.Key, bool) {
		setting := judgement.setting
		setting.Policy = inEveryWorkTree(*file)
		key, found := setting.CauseOf(f, judgement.Result)
		if f.Rule.ID == config.ProtectedPath {
			key.Item = itemAsWritten(file, key.Item)
		}
		return key, found
	})
}

// linesBeside returns the settings that stop a call through other findings than its worst, and that are not among some lines.
func (g *Guard) linesBeside(d *Decision, known []state.PolicyLine) []state.PolicyLine {
	const mostLines = 8
	s, judgement := g.sourcesOf(d), *d.basis.judgement
	s.found = slices.Clone(known)
	// An untrusted file's findings are only in its own result.
	for _, judgement.Result = range judgement.all {
		for i := range judgement.Findings {
			f := &judgement.Findings[i]
			rules := func(file *config.File) (config.Key, bool) {
				return config.KeyOf("rules", f.Rule.ID), file.Policy.Rules[f.Rule.ID].Verdict.Or(0) == f.Verdict()
			}
			if f.Verdict() != analyzer.Allow && len(s.found) < mostLines && d.basis.hasTime() && !s.findCause(f, &judgement) {
				s.find(rules)
			}
		}
	}
	return s.found[len(known):]
}

// linesBehind returns the settings that have made the worst finding of a stop, and those that have given it its verdict.
func (g *Guard) linesBehind(call *Call, d *Decision) []state.PolicyLine {
	s, judge, judgement := g.sourcesOf(d), d.basis.judge, d.basis.judgement
	f := judgement.Worst()
	isAdded := s.findCause(f, judgement)
	isUnattended := judge.isUnattended() || judge.Policies.Floor != nil && judge.Policies.Floor.Profile.Value() == analyzer.Unattended
	var ruled analyzer.Verdict
	s.find(func(file *config.File) (config.Key, bool) {
		verdict := file.Policy.Rules[f.Rule.ID].Verdict.Or(0)
		if verdict == f.Verdict() || verdict == analyzer.Ask && isUnattended {
			ruled = verdict
		}
		return config.KeyOf("rules", f.Rule.ID), ruled != 0
	})
	if ruled != f.Verdict() && s.mayRaise(judgement) && d.basis.hasTime() && usualVerdict(call, d, isAdded) < f.Verdict() {
		s.findRaise(judgement, isAdded, isUnattended)
	}
	if d.Verdict == analyzer.Deny && judgement.Verdict == analyzer.Ask {
		s.findAskBecomes()
	}
	return s.found
}

// itemAsWritten returns an item's place in the file's own list of protected paths, or 0 for the whole list where that cannot be told:
// loading drops the relative ones if there is no workspace, and adds those of other work trees.
func itemAsWritten(file *config.File, item int) int {
	loaded := len(file.Policy.Paths.Protected)
	if more, _ := file.Line(config.Key{Names: []string{"paths", "protected"}, Item: loaded + 1}); more > 0 || item > loaded {
		return 0
	}
	return item
}

// usualVerdict returns what the worst finding would get from the dev profile, with no ruling.
func usualVerdict(call *Call, d *Decision, isAdded bool) analyzer.Verdict {
	judge, judgement := d.basis.judge, d.basis.judgement
	worst := judgement.Worst()
	if isAdded || worst.Rule.Lift == analyzer.ByNothing {
		return analyzer.Ask // at the least
	}
	usual := analyzer.Allow
	for _, f := range judge.analyze(judge.checkers[0], judgement.Source, call.FileTool, analyzer.Dev).Findings {
		if f.Span == worst.Span {
			usual = max(usual, f.Verdict())
		}
	}
	return usual
}

// sources are the files and flags of a policy, in the order in which they count, and the lines that have been found in them.
type sources struct {
	files []config.File
	flags *config.Policy
	found []state.PolicyLine
}

// find adds the line of the first file that has a key.
func (s *sources) find(keyIn func(*config.File) (config.Key, bool)) bool {
	for i := range s.files {
		if key, has := keyIn(&s.files[i]); has {
			number, text := s.files[i].Line(key)
			line := state.PolicyLine{File: absolute(s.files[i].Path), Line: number, Key: key.String(), Text: masked(text)}
			if !slices.Contains(s.found, line) {
				s.found = append(s.found, line)
			}
			return true
		}
	}
	return false
}

// mayRaise reports whether any setting could make a finding stricter without naming its rule.
func (s *sources) mayRaise(judgement *Judgement) bool {
	raises := func(file config.File) bool {
		return file.Policy.Profile.Value() != analyzer.Dev || len(file.Policy.Categories) > 0
	}
	return s.flags.Profile.Value() != analyzer.Dev || judgement.setting.Confines || slices.ContainsFunc(s.files, raises)
}

// findRaise adds the category, the profile or the confinement that has made the worst finding stricter.
func (s *sources) findRaise(judgement *Judgement, isAdded, isUnattended bool) {
	f := judgement.Worst()
	category, isOwn := f.Category.String(), f.Rule.Lift == analyzer.ByNothing
	denies := func(file *config.File) (config.Key, bool) {
		return config.KeyOf("categories", category), file.Policy.Categories[category].Verdict.Or(0) == analyzer.Deny
	}
	switch {
	case f.Verdict() == analyzer.Deny && f.Rule.ID != config.ListedCommand && !isOwn && s.find(denies):
	case (isUnattended || !isAdded && !isOwn) && s.findProfile(): // no other profile touches the findings that a policy adds
	case judgement.setting.Confines && f.Rule.Lift == analyzer.ByPath:
		s.find(func(file *config.File) (config.Key, bool) {
			return config.KeyOf("run", "wrap"), file.Policy.Run.Wrap == config.On
		})
	}
}

func (s *sources) findProfile() bool {
	isStricter := func(profile config.Profile) bool {
		return profile.Value() != analyzer.Dev && profile.Value() != analyzer.Sandbox
	}
	if isStricter(s.flags.Profile) {
		s.found = append(s.found, state.PolicyLine{Key: "profile", Text: "--profile " + s.flags.Profile.Value().String()})
		return true
	}
	return s.find(func(file *config.File) (config.Key, bool) {
		return config.KeyOf("profile"), isStricter(file.Policy.Profile)
	})
}

// findAskBecomes adds the setting by which nobody is asked. With allow it makes a deny too, of what must never pass unasked.
func (s *sources) findAskBecomes() {
	if verdict := s.flags.AskBecomes.Or(analyzer.Ask); verdict != analyzer.Ask {
		s.found = append(s.found, state.PolicyLine{Key: "ask_becomes", Text: "--ask-becomes " + verdict.String()})
		return
	}
	s.find(func(file *config.File) (config.Key, bool) {
		return config.KeyOf("ask_becomes"), file.Policy.AskBecomes.Or(analyzer.Ask) != analyzer.Ask
	})
}
