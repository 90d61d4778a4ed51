package permit

import (
	"cmp"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// addOwnProxy finds the user's proxy in the settings of the package managers that the command runs, or else in git's.
// The proxy connects to it unchecked, so no file counts that a confined command could have written.
func (p *Permit) addOwnProxy(result *analyzer.Result) {
	var plain, secure, ofGit string
	for _, each := range ecosystems {
		if !slices.ContainsFunc(result.Calls, func(call effect.Call) bool { return call.Manager == each.manager }) {
			continue
		}
		each.prefixes = "" // the proxy reads the environment itself
		for key, value := range p.usersSettings(&each) {
			switch {
			case isAmong(key, "proxy httpproxy http.proxy"):
				plain = value
			case isAmong(key, "httpsproxy"):
				secure = value
			case isAmong(key, "noproxy"):
				p.Proxy.Own.Except = value
			}
		}
	}
	for _, s := range p.usersGitSettings() {
		if s.section == "http" && s.name == "" && s.key == "proxy" {
			ofGit, p.Proxy.OutranksGit = s.value, true
		}
	}
	if !slices.ContainsFunc(result.Effects, func(e effect.Effect) bool { return e.Resource.Provider == "git" }) {
		ofGit = ""
	}
	p.Proxy.Own.HTTP, p.Proxy.Own.HTTPS = cmp.Or(plain, secure, ofGit), cmp.Or(secure, plain, ofGit)
}
