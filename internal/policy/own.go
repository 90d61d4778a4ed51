package policy

import (
	"slices"
	"strings"
	"sync"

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
	// Each of up to 50,000 effects is set against a hundred globs.
	starts := sync.OnceValue(func() []string {
		starts := make([]string, len(s.Own))
		for i, pattern := range s.Own {
			starts[i] = fixedStart(pattern)
		}
		return starts
	})
	for i := range result.Effects {
		e, place := &result.Effects[i], changedPlace(result.Effects[:i+1])
		switch {
		case e.Kind == effect.Configure && slices.ContainsFunc(e.Calls, func(call *effect.Call) bool { return call.Program == ownName }):
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Ask, "changes bashrisk's own hook entries"))
		case e.Certainty != effect.If && changesFile(e) && e.Kind != effect.Delete && within(place, s.Sealed):
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Deny, e.String()+", which pauses bashrisk and is for a person to do"))
		case e.Certainty != effect.If && changesFile(e) && s.changesOwn(e, place, starts()):
			findings = append(findings, NewFinding(ownSettings, e, analyzer.Ask, e.String()+", which can change bashrisk's own settings"))
		}
	}
	for i := range result.Calls {
		call := &result.Calls[i]
		if verdict, message := s.weighOwnCall(result, i); verdict != analyzer.Allow {
			e := &effect.Effect{Kind: effect.Escape, Span: call.Span, Command: call.Span}
			findings = append(findings, NewFinding(ownSettings, e, verdict, message))
		}
	}
	return findings
}

// weighOwnCall returns the verdict on one of a result's calls, as far as it is one of bashrisk, and what it does.
func (s Setting) weighOwnCall(result *analyzer.Result, at int) (analyzer.Verdict, string) {
	call := &result.Calls[at]
	use := ownUseOf(call)
	if use.subcommand == "" {
		use = s.disguisedUse(result, at)
	}
	switch {
	case removesOwnPackage(call, result.Effects):
		return analyzer.Ask, "removes or switches off bashrisk itself"
	case use.subcommand == "" || use.onlyShows():
	case wordlist.Has(forPeople, use.subcommand):
		return analyzer.Deny, "runs bashrisk " + use.subcommand + ", which is for a person to run"
	case use.subcommand == "undo":
		return analyzer.Ask, "runs bashrisk undo, which replaces files or empties the saves"
	case use.subcommand == "init" && slices.ContainsFunc(call.Args[1:], mayBeWrite):
		return analyzer.Ask, "writes the project's policy with bashrisk init"
	case use.subcommand == "advisories" && len(use.rest) > 0:
		return analyzer.Ask, "runs bashrisk advisories, which changes what counts as known malware"
	case use.subcommand == "hook":
		return analyzer.Ask, "runs bashrisk hook, which can record a person's approval"
	}
	if flag := s.looseningFlag(call); flag != "" {
		return analyzer.Ask, "loosens the policy with bashrisk run " + flag
	}
	return analyzer.Allow, ""
}

// mayBeWrite reports whether a word can be --write, which also works with one dash, with a value and before the subcommand.
func mayBeWrite(word effect.Word) bool {
	return word.Unknown || word.Dashed && strings.HasPrefix(strings.TrimLeft(word.Text, "-"), "write")
}

// IsRun reports whether a call is one of bashrisk run.
func IsRun(call *effect.Call) bool { return ownUseOf(call).subcommand == "run" }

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
		grants := option.Is("--write --read --net --allow-host --socket --env --workspace --timeout --memory --processes")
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
