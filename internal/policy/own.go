package policy

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

var ownSettings = &analyzer.Rule{
	ID: config.OwnSettings, Class: analyzer.Action, Severity: analyzer.Warning, Lift: analyzer.ByNothing,
	Advice: "tell the user what you would like changed", Analyzer: &analysis.Analyzer{Doc: config.OwnSettings},
}

// ownChanges finds what would change the guard itself.
func (s Setting) ownChanges(result *analyzer.Result) []analyzer.Finding {
	var findings []analyzer.Finding
	for i := range result.Effects {
		e, place := &result.Effects[i], changedPlace(result.Effects[:i+1])
		switch {
		case e.Kind == effect.Configure && slices.ContainsFunc(e.Calls, func(call *effect.Call) bool { return call.Program == ownName }):
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Ask, "changes bashrisk's own hook entries"))
		case e.Certainty != effect.If && slices.ContainsFunc(s.Own, func(pattern string) bool { return s.reachesOwn(e, place, pattern) }):
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Ask, e.String()+", which can change bashrisk's own settings"))
		}
	}
	for i := range result.Calls {
		call := &result.Calls[i]
		if subcommand := ownSubcommand(call); wordlist.Has("allow trust pause", subcommand) && !call.Has("--help") {
			e := &effect.Effect{Kind: effect.Escape, Span: call.Span, Command: call.Span}
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Deny, "runs bashrisk "+subcommand+", which is for a person to run"))
		}
		if ownSubcommand(call) == "undo" && !onlyLists(call) {
			e := &effect.Effect{Kind: effect.Escape, Span: call.Span, Command: call.Span}
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Ask, "runs bashrisk undo, which replaces files or empties the saves"))
		}
		if ownSubcommand(call) == "hook" && !call.Has("--help") {
			e := &effect.Effect{Kind: effect.Escape, Span: call.Span, Command: call.Span}
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Ask, "runs bashrisk hook, which can record a person's approval"))
		}
		if removesOwnPackage(call) {
			e := &effect.Effect{Kind: effect.Escape, Span: call.Span, Command: call.Span}
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Ask, "removes or switches off bashrisk itself"))
		}
		if flag := s.looseningFlag(call); flag != "" {
			e := &effect.Effect{Kind: effect.Escape, Span: call.Span, Command: call.Span}
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Ask, "loosens the policy with bashrisk run "+flag))
		}
	}
	return findings
}

// reachesOwn leaves wipes and sweeps to their own rules. Most projects have none of the files, so there they count only if they are seen.
func (s Setting) reachesOwn(e *effect.Effect, place effect.Place, pattern string) bool {
	target := e.Target
	switch {
	case !reaches(e, place, pattern):
		return false
	case within(place, []string{pattern}):
		return true
	case target.Covers != effect.NoLandmark || place.Has(effect.Picked) || target.Partial:
		return false
	case strings.HasPrefix(pattern, "/**/") && place.Base().IsAnyName():
		return false // such a file can lie in any folder, and nothing says that it lies in this one
	default:
		return !target.Zone.Local() || (s.Disk != nil && s.Disk.Holds(unquoted(pattern)))
	}
}

const ownName = "bashrisk"

// ownSubcommand returns what a call asks of bashrisk, under any path, through go run or through the npm package's launcher.
func ownSubcommand(call *effect.Call) string {
	program := call.Args[0]
	if call.Program == "go" && call.Subcommand == "run" && len(call.Operands) > 0 {
		program = call.Operands[0]
	}
	if call.Script != nil && path.Base(call.Script.Text) == ownName+".js" {
		program = *call.Script
	}
	name, _, _ := strings.Cut(path.Base(program.Text), "@")
	if !wordlist.Has("bashrisk bashrisk.exe bashrisk.js", name) && call.Program != ownName {
		return ""
	}
	colors := call.Values("--color")
	for _, word := range call.Args[program.At+1:] {
		isColor := slices.ContainsFunc(colors, func(color effect.Word) bool { return color.At == word.At })
		switch {
		case isColor && !word.Dashed, call.Args[word.At-1].Text == "-color":
		case word.Unknown:
			return "allow" // it could be
		case !word.Dashed:
			return word.Text
		}
	}
	return ""
}

// IsRun reports whether a call is one of bashrisk run.
func IsRun(call *effect.Call) bool { return ownSubcommand(call) == "run" }

// looseningFlag returns a flag by which a call of bashrisk run would answer its own question, or choose its own policy.
// One that only grants more counts where the policy would have confined the command.
func (s Setting) looseningFlag(call *effect.Call) string {
	if !IsRun(call) {
		return ""
	}
	end := slices.Index(call.Words, "--")
	if end < 0 {
		end = len(call.Words)
	}
	wraps := s.Run.Wrap == config.On
	for _, option := range call.Options {
		grants := option.Is("--write --read --net --socket --workspace --timeout --memory --processes")
		if option.At < end && (option.Is("--yes --policy --profile") || (grants && wraps)) {
			return option.Name
		}
	}
	for _, word := range call.Args[1:end] {
		if word.Unknown && wraps {
			return word.Text // it could be such a flag
		}
	}
	return ""
}

// onlyLists reports whether a call of bashrisk undo surely changes nothing.
func onlyLists(call *effect.Call) bool {
	words := call.Words
	if end := slices.Index(words, "--"); end >= 0 {
		words = words[:end]
	}
	isOther := func(word effect.Word) bool {
		return word.Unknown || word.Dashed && !wordlist.Has("--list --json --help -h", word.Text) && !strings.HasPrefix(word.Text, "--color")
	}
	return slices.ContainsFunc(words, func(word string) bool { return wordlist.Has("--list --help -h", word) }) &&
		!slices.ContainsFunc(call.Args, isOther)
}
