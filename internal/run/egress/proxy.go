package egress

import (
	"net/netip"
	"slices"
	"strconv"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// Companion is the program that holds the proxy.
const Companion = "bashrisk-exec"

// The first arguments of the companion, which are promised to nobody else.
const (
	ServeWord  = "run-proxy"
	SSHWord    = "run-ssh"
	TunnelWord = "run-tunnel"
)

// ListenerFile is the descriptor on which the companion gets its listening socket.
const ListenerFile = 3

// Ready is what the companion prints once it serves.
const Ready = "ready\n"

// A Proxy is the only way out for a command that may reach some hosts.
type Proxy struct {
	// Program is the companion's file.
	Program string
	Access
	// Own is the user's proxy in the files of their tools. It counts where the environment names none.
	Own Upstream
	// OutranksGit is set if git's settings name a proxy, which it would take over that of the environment.
	OutranksGit bool
}

// An Upstream is a proxy of the user's own, with values as in HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
type Upstream struct{ HTTP, HTTPS, Except string }

// Relayed returns where this machine's loopback is open to the command without the proxy.
func (p *Proxy) Relayed() []netip.AddrPort {
	var open []netip.AddrPort
	for _, rule := range p.Rules {
		if !rule.Relayed || !rule.IsLoopback() || rule.Port == 0 || p.Check(rule.Target, AnyMethod) != nil {
			continue
		}
		host, err := netip.ParseAddr(rule.Host)
		if err != nil {
			host = netip.AddrFrom4([4]byte{127, 0, 0, 1})
		}
		if at := netip.AddrPortFrom(host, rule.Port); !slices.Contains(open, at) {
			open = append(open, at)
		}
	}
	return open
}

// Variables returns what to set in a command's environment, for it to use the proxy on a port of 127.0.0.1.
func (p *Proxy) Variables(port uint16, getenv func(string) string) map[string]string {
	address := "127.0.0.1:" + strconv.Itoa(int(port))
	// The command's own servers are reached directly, unless one of this machine's has to be reached by the same address.
	direct := "localhost,127.0.0.1,::1"
	if slices.ContainsFunc(p.Rules, func(r Rule) bool { return r.IsLoopback() }) {
		direct = ""
	}
	set := map[string]string{
		"no_proxy": direct, "NO_PROXY": direct,
		"GIT_SSH_COMMAND": quote.Command(p.Program, SSHWord, address, getenv("GIT_SSH_COMMAND")),
	}
	for _, name := range []string{"http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"} {
		set[name] = "http://" + address
	}
	// These would outrank the others.
	for _, name := range ToolProxyVariables() {
		if getenv(name) != "" {
			set[name] = "http://" + address
		}
	}
	for _, name := range []string{"npm_config_noproxy", "NPM_CONFIG_NOPROXY"} {
		if getenv(name) != "" {
			set[name] = direct
		}
	}
	if p.OutranksGit {
		count, _ := strconv.Atoi(getenv("GIT_CONFIG_COUNT")) // 0 if it is not set
		set["GIT_CONFIG_COUNT"] = strconv.Itoa(count + 1)
		set["GIT_CONFIG_KEY_"+strconv.Itoa(count)], set["GIT_CONFIG_VALUE_"+strconv.Itoa(count)] = "http.proxy", "http://"+address
	}
	// pip takes any refused tunnel for a passing fault, and would wait 8 seconds between its tries.
	if getenv("PIP_RETRIES") == "" {
		set["PIP_RETRIES"] = "2"
	}
	return set
}

// ToolProxyVariables returns the names by which single tools are given a proxy.
func ToolProxyVariables() []string {
	return []string{
		"npm_config_https_proxy", "NPM_CONFIG_HTTPS_PROXY", "npm_config_proxy", "NPM_CONFIG_PROXY",
		"YARN_HTTPS_PROXY", "YARN_HTTP_PROXY", "PIP_PROXY", "CARGO_HTTP_PROXY",
	}
}
