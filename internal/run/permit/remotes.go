package permit

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/run/egress"
)

const publicForges = "github.com:443 github.com:22 gitlab.com:443 gitlab.com:22 bitbucket.org:443 bitbucket.org:22 " +
	"codeberg.org:443 codeberg.org:22"

// remoteHosts returns the hosts of the remotes that a command fetches by name.
// A confined command can write the repository's settings, so these only choose among the public forges and the user's own.
func (p *Permit) remoteHosts(result *analyzer.Result) egress.List {
	var names []string
	for i := range result.Effects {
		e := &result.Effects[i]
		if e.Kind != effect.Download || e.Resource.Provider != "git" || e.Host != "" {
			continue
		}
		names = append(names, e.Peer)
		if slices.ContainsFunc(e.Calls, func(call *effect.Call) bool { return len(call.Operands) == 0 }) {
			names = append(names, "") // the branch or --all says which
		}
	}
	if len(names) == 0 {
		return nil
	}
	own := p.usersGitSettings()
	named := p.namedForges(own)
	var hosts egress.List
	for _, s := range slices.Concat(own, p.gitSettingsIn(repositorySettings(p.layout.Workspace))) {
		if s.section != "remote" || s.key != "url" || !slices.Contains(names, s.name) && !slices.Contains(names, "") {
			continue
		}
		host, reason := gitHost(rewritten(s.value, own)), hostBySettings
		isOwn := slices.Contains(named, host)
		if !isOwn {
			reason = hostByDefault
		}
		if rule, err := defaultHost(host, reason, isOwn); err == nil && (isOwn || wordlist.Has(publicForges, host)) {
			hosts = append(hosts, rule)
		}
	}
	return hosts
}

// namedForges returns HOST:PORT for each server that the user has set git, or the client of a forge, up for.
func (p *Permit) namedForges(own []gitSetting) []string {
	var hosts []string
	for _, s := range own {
		if wordlist.Has("url credential http", s.section) {
			hosts = append(hosts, gitHost(s.name))
		} else if s.section == "remote" && s.key == "url" {
			hosts = append(hosts, gitHost(s.value))
		}
	}
	for _, name := range []string{"GH_HOST", "GITLAB_HOST"} {
		if host := os.Getenv(name); host != "" {
			hosts = append(hosts, cmp.Or(hostOf(host), hostOf("https://"+host)))
		}
	}
	return hosts
}

// rewritten applies the longest url.BASE.insteadOf that fits.
func rewritten(address string, settings []gitSetting) string {
	var best gitSetting
	for _, s := range settings {
		if s.section == "url" && s.key == "insteadof" && strings.HasPrefix(address, s.value) && len(s.value) > len(best.value) {
			best = s
		}
	}
	return best.name + address[len(best.value):]
}

// gitHost also reads USER@HOST:PATH.
func gitHost(address string) string {
	if host, _, found := strings.Cut(address, ":"); found && !strings.Contains(address, "://") && !strings.Contains(host, "/") {
		return hostOf("ssh://" + host)
	}
	return hostOf(address)
}
