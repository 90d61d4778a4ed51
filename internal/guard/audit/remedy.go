package audit

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/policy"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// remedy returns the narrowest setting that might end a prompt, as text and as a policy; "" if there is none.
func remedy(judge *guard.Judge, judgement *guard.Judgement) (string, *config.Policy) {
	f := judgement.Worst()
	switch e := f.Effect; {
	case e == nil || e.Host != "" || f.Rule.Class != analyzer.Action:
		return "", nil
	case isWorthAPrompt(e) || f.Rule.ID == config.OwnSettings:
		return "", nil
	case f.Rule.ID == "outside-workspace":
		return allowFolder(e.Target.Path, judge.Where.Layout())
	case f.Rule.ID == config.OtherDomain:
		return allowRequest(policy.HostOf(e), policy.MethodOf(e))
	default:
		return allowCommand(judgement.Calls, e.Command)
	}
}

func isWorthAPrompt(e *effect.Effect) bool {
	switch e.Kind {
	case effect.Expose, effect.Discard, effect.DestroyRemote:
		return true
	default:
		return e.Target.Covers != effect.NoLandmark || e.Target.Zone == effect.Secret
	}
}

func allowFolder(file string, layout effect.Layout) (string, *config.Policy) {
	dir := path.Dir(file)
	if layout.Landmark(dir) != effect.NoLandmark {
		dir = file
	}
	if layout.Landmark(dir) != effect.NoLandmark || strings.ContainsAny(dir, "*$…") || !path.IsAbs(dir) {
		return "", nil
	}
	change := &config.Policy{Paths: config.Paths{Writable: []string{config.QuoteGlob(dir)}}}
	if effect.Within(dir, layout.Home) {
		dir = "~" + dir[len(layout.Home):]
	}
	return fmt.Sprintf("paths.writable = [%q]", config.QuoteGlob(dir)), change
}

func allowRequest(host, method string) (string, *config.Policy) {
	change := &config.Policy{Network: config.Network{Domains: map[string][]string{host: {method}}}}
	return fmt.Sprintf("network.domains.%q = [%q]", host, method), change
}

func allowCommand(calls []effect.Call, command effect.Span) (string, *config.Policy) {
	const longest = 100
	at := slices.IndexFunc(calls, func(call effect.Call) bool { return call.Span == command && call.Wrappers == 0 })
	if at < 0 {
		return "", nil
	}
	words := calls[at].Words
	text := quote.Command(words...)
	if len(text) > longest || strings.ContainsFunc(text, func(r rune) bool { return r == '*' || r == '$' || !strconv.IsPrint(r) }) {
		return "", nil
	}
	entry := config.Entry{Match: config.Words{Text: text, List: words}}
	return fmt.Sprintf("commands.allow = [%q]", text), &config.Policy{Commands: config.Commands{Allow: []config.Entry{entry}}}
}
