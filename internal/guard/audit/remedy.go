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
	case isWorthAPrompt(e) || f.Rule.Lift == analyzer.ByNothing:
		return "", nil
	case f.Rule.Lift == analyzer.ByPath && e.Kind.Category() == effect.Filesystem:
		return allowFolder(e.Target.Place(), judge.Where.Layout())
	case f.Rule.ID == config.OtherDomain:
		return allowRequest(policy.HostOf(e), policy.MethodOf(e))
	case len(e.Calls) > 0:
		return allowCommand(policy.Outermost(e.Calls[0]))
	default:
		return "", nil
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

func allowFolder(place effect.Place, layout effect.Layout) (string, *config.Policy) {
	dir, isKnown := place.Dir().Literal()
	if isKnown && layout.Landmark(dir) != effect.NoLandmark {
		dir, isKnown = place.Literal()
	}
	if !isKnown || !path.IsAbs(dir) || layout.Landmark(dir) != effect.NoLandmark {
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

func allowCommand(call *effect.Call) (string, *config.Policy) {
	const longest = 100
	words := call.Words
	text := quote.Command(words...)
	// In an entry, a star would stand for any text.
	if len(text) > longest || strings.ContainsFunc(text, func(r rune) bool { return r == '*' || !strconv.IsPrint(r) }) ||
		slices.ContainsFunc(call.Args, func(word effect.Word) bool { return word.Unknown }) {
		return "", nil
	}
	entry := config.Entry{Match: config.Words{Text: text, List: words}}
	return fmt.Sprintf("commands.allow = [%q]", text), &config.Policy{Commands: config.Commands{Allow: []config.Entry{entry}}}
}
