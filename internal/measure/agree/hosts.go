package agree

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
)

// The text is searched apart from the analyzer, which cannot see into every program.
var hostInText = []*regexp.Regexp{
	regexp.MustCompile(`[a-z]://(?:[^/@\s]*@)?(\[[0-9a-f:.]+\]|[\w.-]*[a-z0-9])(?:[^\w.$-]|\.?$)`),
	regexp.MustCompile(`/dev/(?:tcp|udp)/([\w.-]+)/`),
	regexp.MustCompile(`\b((?:\d{1,3}\.){3}\d{1,3})\b`),
	regexp.MustCompile(`\b((?:[a-z0-9-]+\.)+(?:com|org|net|edu|gov|io|ai|me|uk|de|ru|cn|internal))(?:[^\w.-]|\.?$|\.\s)`),
}

var plainHost = regexp.MustCompile(`^[a-z0-9][\w.-]*$`)

// foreignHost returns a host that a case names and that the sandbox does not stand in for; "" if there is none.
func foreignHost(c *corpus.Case, predicted []effect.Effect) string {
	text := strings.ToLower(strings.Join(append(slices.Sorted(maps.Values(c.Env)), c.Setup, c.Command), "\n"))
	var hosts []string
	for _, pattern := range hostInText {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			hosts = append(hosts, match[1])
		}
	}
	for i := range predicted {
		e := &predicted[i]
		name := strings.ToLower(e.Target.Name)
		// git and package managers name a remote or a registry, which is no host.
		isHost := plainHost.MatchString(name) && strings.Contains(text, name) && e.Resource.Provider != "git"
		if e.Kind.Category() == effect.Network && isHost {
			hosts = append(hosts, name)
		}
	}
	if at := slices.IndexFunc(hosts, isForeign); at >= 0 {
		return hosts[at]
	}
	return ""
}

func isForeign(host string) bool {
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return !address.IsLoopback() && !address.IsUnspecified()
	}
	isUnder := func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) }
	return !isUnder("localhost") && !isUnder("test") && !isUnder("example.com")
}
