package permit

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// An ecosystem says where a package manager gets packages.
type ecosystem struct {
	manager, public string
	// prefixes start the variables that stand for settings. Keys are in lower case and without "-" or "_", and a * stands for any text.
	prefixes string
	// instead are the keys whose addresses take the place of the public hosts, and besides those that add to them.
	instead, besides string
}

const (
	npmHosts  = "registry.npmjs.org"
	pypiHosts = "pypi.org files.pythonhosted.org"
)

var goModules = ecosystem{"go", "proxy.golang.org sum.golang.org", "GO", "goproxy proxy", "gosumdb sumdb"}

var ecosystems = []ecosystem{
	{"npm", npmHosts, "NPM_CONFIG_", "registry", "@*:registry"},
	{"pnpm", npmHosts, "NPM_CONFIG_ PNPM_CONFIG_", "registry registries.default", "@*:registry registries.@*"},
	{"yarn", npmHosts + " registry.yarnpkg.com", "NPM_CONFIG_ YARN_", "registry npmregistryserver", "@*:registry *.npmregistryserver"},
	{"bun", npmHosts, "NPM_CONFIG_ BUN_CONFIG_", "registry install.registry install.registry.url", "@*:registry install.scopes.*"},
	{"pip", pypiHosts, "PIP_", "indexurl", "extraindexurl findlinks"},
	{"uv", pypiHosts, "UV_", "indexurl defaultindex pip.indexurl index.default.url", "index index.url *extraindexurl *findlinks"},
	{"poetry", pypiHosts, "PDM_", "pypi.url pypiurl", "pypi.*.url"},
	{"cargo", "index.crates.io static.crates.io", "CARGO_", "source.cratesio.replacewith", "source.*.registry registries*index"},
	goModules,
	{"gem", "rubygems.org index.rubygems.org", "", "", ":sources*"},
}

// Why a host is open unasked.
const (
	hostBySettings = "your settings"
	hostByDefault  = "public"
)

// installHosts returns the hosts that a command's installs and fetches get when no flag or setting speaks of the network.
// Only the user can name one: neither the command nor a file that a confined command could have written does.
func (p *Permit) installHosts(result *analyzer.Result) egress.List {
	calls := installers(result)
	var hosts egress.List
	for _, each := range ecosystems {
		if slices.ContainsFunc(calls, func(call *effect.Call) bool { return call.Manager == each.manager }) {
			hosts = append(hosts, p.registryHosts(&each)...)
		}
	}
	var distinct egress.List
	for _, rule := range append(hosts, p.remoteHosts(result)...) {
		if at := slices.IndexFunc(distinct, func(r egress.Rule) bool { return r.Target == rule.Target }); at >= 0 {
			distinct[at].Relayed = distinct[at].Relayed || rule.Relayed
		} else {
			distinct = append(distinct, rule)
		}
	}
	return distinct
}

func (p *Permit) registryHosts(of *ecosystem) egress.List {
	var hosts egress.List
	isReplaced, namesPublic := false, false
	for key, value := range p.usersSettings(of) {
		replaces := isAmong(key, of.instead)
		if !replaces && !isAmong(key, of.besides) {
			continue
		}
		isReplaced = isReplaced || replaces && value != ""
		for _, host := range hostsIn(value) {
			if rule, err := defaultHost(host, hostBySettings, true); err == nil && wordlist.Has(of.public, rule.Host) {
				namesPublic = true
			} else if err == nil {
				rule.Relayed = *of == goModules // Go takes no proxy to a loopback address
				hosts = append(hosts, rule)
			}
		}
	}
	for host := range strings.FieldsSeq(of.public) {
		// Go asks for checksums itself if a proxy does not serve them.
		if namesPublic || !isReplaced || host == "sum.golang.org" && p.checksGoSums(of) {
			rule, _ := defaultHost(host+":443", hostByDefault, false) // it is a name
			hosts = append(hosts, rule)
		}
	}
	return hosts
}

func (p *Permit) checksGoSums(of *ecosystem) bool {
	for key, value := range p.usersSettings(of) {
		if isAmong(key, of.besides) && value != "" && !strings.HasPrefix(value, "sum.golang.org") {
			return false
		}
	}
	return true
}

func isAmong(key, patterns string) bool {
	key = strings.NewReplacer("-", "", "_", "", "/", "").Replace(strings.ToLower(key))
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		matches, _ := path.Match(pattern, key)
		return matches
	})
}

// hostsIn returns HOST:PORT for each web address in a list. One may have a prefix, as in sparse+https:// or name=https://.
func hostsIn(list string) []string {
	var hosts []string
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(" \t,|\"'", r) }) {
		before, rest, _ := strings.Cut(word, "://")
		scheme := before[strings.LastIndexAny(before, "+=")+1:]
		if host := hostOf(scheme + "://" + rest); host != "" && strings.HasPrefix(scheme, "http") {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// hostOf returns HOST:PORT; "" for what is no address on a network.
func hostOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	// A login need not be spelled as a URL demands.
	parsed, err := url.Parse("//" + authority[strings.LastIndexByte(authority, '@')+1:])
	usual := map[string]string{"http": "80", "https": "443", "ssh": "22"}[scheme]
	if err != nil || usual == "" || parsed.Hostname() == "" {
		return ""
	}
	return strings.TrimSuffix(parsed.Host, ":"+parsed.Port()) + ":" + cmp.Or(parsed.Port(), usual)
}

func (p *Permit) hasOnlyDefaultHosts() bool {
	isChosen := func(rule egress.Rule) bool { return rule.Reason != hostBySettings && rule.Reason != hostByDefault }
	return p.Proxy != nil && len(p.Proxy.Rules) > 0 && !slices.ContainsFunc(p.Proxy.Rules, isChosen)
}

// DropDefaultHosts closes the network if nobody has asked for any of its hosts, and reports whether it has.
func (p *Permit) DropDefaultHosts() bool {
	drops := p.hasOnlyDefaultHosts()
	if drops {
		p.Proxy = nil
	}
	return drops
}
