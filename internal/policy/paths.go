package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

var (
	protectedPath = NewRule(config.ProtectedPath, "leave it as it is")
	ownSettings   = NewRule(config.OwnSettings, "tell the user what you would like changed")
)

func matches(pattern, text string) bool { return doublestar.MatchUnvalidated(pattern, text) }

// within reports whether a path is one that a glob names, or lies below one.
func within(file string, patterns []string) bool {
	return file != "" && slices.ContainsFunc(patterns, func(pattern string) bool {
		return matches(pattern, file) || matches(path.Join(pattern, "**"), file)
	})
}

// changesFile leaves out version control's own work.
func changesFile(e *effect.Effect) bool {
	return e.Kind.Changes() && e.Target.Path != "" && e.Host == "" && !e.Traits.Has(effect.Versioned)
}

// mayWrite reports whether a finding's only objection is a place that the policy has opened.
func (s Setting) mayWrite(f *analyzer.Finding) bool {
	e := f.Effect
	byPlace := f.Rule.ID == "outside-workspace" || (f.Rule.ID == "loosen-permissions" && !e.Traits.Has(effect.Setuid|effect.WorldWritable))
	// Nothing here knows what git has of another project, so only single files and build output may go.
	file := e.Target.Path
	sweeps := (e.Kind == effect.Delete || e.Kind == effect.Move) && (e.Target.Recursive || e.Target.Many)
	isOrdinary := (!sweeps || effect.IsRegenerableName(path.Base(file))) &&
		!strings.Contains(file+"/", "/.git/") && !effect.IsDatabaseName(file)
	return byPlace && e.Host == "" && (within(file, s.Paths.Writable) || within(file, s.Scratch) || (isOrdinary && within(file, s.Projects)))
}

// reaches reports whether an effect can change a file that a glob names or holds. A program that picks
// its own files in a folder, as a formatter does, is taken to leave such a file alone unless it deletes.
func reaches(e *effect.Effect, pattern string) bool {
	target := e.Target
	switch {
	case !changesFile(e):
		return false
	case within(target.Path, []string{pattern}):
		return true
	case e.Kind == effect.Discard || e.Kind == effect.Create || (target.Many && strings.Contains(target.Name, "…") && !e.Kind.Destroys()):
		return false
	}
	// Moving a folder takes all that is in it.
	deep := (target.Recursive && !e.Traits.Has(effect.Edits)) || e.Kind == effect.Move
	return overlap(strings.Split(target.Path, "/"), strings.Split(pattern, "/"), target.Many, deep)
}

// overlap compares a target and a glob name by name.
func overlap(target, pattern []string, isGlob, deep bool) bool {
	switch {
	case len(pattern) == 0:
		return true
	case len(target) == 0:
		// With ** the glob could lie in any folder, which says nothing of this one.
		return deep && pattern[0] != "**"
	case pattern[0] == "**":
		return overlap(target, pattern[1:], isGlob, false) || overlap(target[1:], pattern, isGlob, false)
	case isGlob && (target[0] == "**" || target[0] == "…"):
		return overlap(target[1:], pattern, isGlob, deep || len(target) == 1) || overlap(target, pattern[1:], isGlob, deep) && len(pattern) > 1
	}
	name := strings.ReplaceAll(pattern[0], `\`, "")
	hidden := strings.HasPrefix(name, ".") && !strings.HasPrefix(target[0], ".")
	same := matches(pattern[0], target[0]) || (isGlob && !hidden && matches(target[0], name))
	return same && overlap(target[1:], pattern[1:], isGlob, deep)
}

func (s Setting) addProtected(findings []analyzer.Finding, e *effect.Effect) []analyzer.Finding {
	if e.Certainty != effect.If && slices.ContainsFunc(s.Paths.Protected, func(pattern string) bool { return reaches(e, pattern) }) {
		return append(findings, NewFinding(protectedPath, e, analyzer.Deny, e.String()+", where the policy protects a path"))
	}
	return findings
}

// ownChanges finds what would change the guard itself.
func (s Setting) ownChanges(result *analyzer.Result) []analyzer.Finding {
	var findings []analyzer.Finding
	for i := range result.Effects {
		e := &result.Effects[i]
		switch {
		case strings.HasPrefix(e.Program, "bashrisk ") && e.Kind == effect.Configure:
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Ask, "changes bashrisk's own hook entries"))
		case e.Certainty != effect.If && slices.ContainsFunc(s.Own, func(pattern string) bool { return s.reachesOwn(e, pattern) }):
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Ask, e.String()+", which can change bashrisk's own settings"))
		}
	}
	for _, call := range result.Calls {
		if subcommand := ownSubcommand(call.Words); wordlist.Has("allow trust", subcommand) && !slices.Contains(call.Words, "--help") {
			e := &effect.Effect{Kind: effect.Escape, Span: call.Span, Command: call.Span}
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Deny, "runs bashrisk "+subcommand+", which is for a person to run"))
		}
		if flag := s.looseningFlag(call.Words); flag != "" {
			e := &effect.Effect{Kind: effect.Escape, Span: call.Span, Command: call.Span}
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Ask, "loosens the policy with bashrisk run "+flag))
		}
	}
	return findings
}

// reachesOwn leaves wipes and sweeps to their own rules. Most projects have none of the files, so there they count only if they are seen.
func (s Setting) reachesOwn(e *effect.Effect, pattern string) bool {
	target := e.Target
	switch {
	case !reaches(e, pattern):
		return false
	case within(target.Path, []string{pattern}):
		return true
	case target.Covers != effect.NoLandmark || strings.Contains(target.Path, "…") || target.Partial:
		return false
	default:
		return !target.Zone.Local() || (s.Disk != nil && s.Disk.Holds(strings.ReplaceAll(pattern, `\`, "")))
	}
}

// ownSubcommand returns what a call asks of bashrisk, also through go run.
func ownSubcommand(words []string) string {
	if len(words) > 2 && words[0] == "go" && words[1] == "run" {
		words = words[2:]
	}
	if name, _, _ := strings.Cut(path.Base(words[0]), "@"); strings.TrimSuffix(name, ".exe") != "bashrisk" {
		return ""
	}
	for words = words[1:]; len(words) > 0; words = words[1:] {
		switch word := words[0]; {
		case word == "--color" || word == "-color":
			words = words[min(1, len(words)-1):]
		case strings.Contains(word, "$"):
			return "allow" // it could be
		case !strings.HasPrefix(word, "-"):
			return word
		}
	}
	return ""
}
