package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/hostglob"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

var otherDomain = NewRule(config.OtherDomain, "keep to the hosts and methods that the policy lists")

// HostOf returns the host that an effect addresses; "" for loopback, a git remote's name and a package registry.
func HostOf(e *effect.Effect) string {
	switch {
	case e.Kind.Category() != effect.Network || e.Kind == effect.Listen || e.Traits.Has(effect.Loopback):
		return ""
	case e.Resource.Provider == "github":
		return cmp.Or(e.Peer, "github.com")
	case namesGitRemote(e):
		return ""
	default:
		return e.Peer
	}
}

// namesGitRemote reports whether an effect's peer is a name such as origin, whose host only git's settings tell.
func namesGitRemote(e *effect.Effect) bool {
	return e.Resource.Provider == "git" && isHostName(e.Peer) && !strings.Contains(e.Peer, ".")
}

// isHostName tells a host from a description of one, and from text that only run time can tell.
func isHostName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_:", r)
	})
}

// MethodOf returns an effect's HTTP method, or for another protocol the one that it amounts to.
func MethodOf(e *effect.Effect) string {
	switch {
	case e.Method != "":
		return e.Method
	case e.Kind == effect.DestroyRemote:
		return "DELETE"
	case e.Kind.Changes():
		return "POST"
	default:
		return "GET"
	}
}

func (s Setting) allowsRequest(e *effect.Effect) bool {
	host, method := HostOf(e), MethodOf(e)
	for domain, methods := range s.Network.Domains {
		allowed := slices.Contains(methods, "*") || slices.Contains(methods, method) || (method == "HEAD" && slices.Contains(methods, "GET"))
		if allowed && isHostName(host) && hostglob.Matches(strings.ToLower(domain), host) {
			return true
		}
	}
	return false
}

// mayRequest reports whether a finding only objects to a request that the policy allows. Sending a secret is more than that.
func (s Setting) mayRequest(f *analyzer.Finding) bool {
	return f.Rule.Lift == analyzer.ByDomain && (f.Effect.Kind != effect.DestroyRemote || f.Effect.Method != "") && s.allowsRequest(f.Effect)
}

func (s Setting) addOtherDomain(findings []analyzer.Finding, e *effect.Effect) []analyzer.Finding {
	verdict := analyzer.Allow
	if len(s.Network.Domains) > 0 {
		verdict = analyzer.Ask
	}
	if verdict = s.Network.Others.Or(verdict); verdict == analyzer.Allow || HostOf(e) == "" || s.allowsRequest(e) {
		return findings
	}
	message := fmt.Sprintf("sends a %s request to %s, which the policy does not list", MethodOf(e), HostOf(e))
	return append(findings, NewFinding(otherDomain, e, verdict, message))
}
