package seatbelt

import (
	"fmt"
	"slices"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// addSockets lets a command connect only to the Unix sockets that are named. A rule knows only a socket's path, which cannot
// tell the command's own from the SSH agent's: both lie in temp, where it could even move one.
func (p *profile) addSockets(plan *confine.Plan) {
	p.allow("system-socket", "(socket-domain AF_UNIX)")
	p.allow("network-bind network-inbound", "(local unix-socket)") // making its file takes a grant
	for _, socket := range slices.Concat(plan.Sockets, plan.Services) {
		p.allow("network-outbound", form("remote unix-socket", p.within(socket)))
	}
}

// resolver is the socket through which programs look up a host. A name can carry data out, so it is open only with all the network.
const resolver = "/private/var/run/mDNSResponder"

// networkServices give the network's settings, and check certificates. The latter fetches any URL that a certificate names.
const networkServices = "com.apple.SystemConfiguration.DNSConfiguration com.apple.SystemConfiguration.configd com.apple.trustd.agent"

// addNetwork opens nothing for a private network: there is one loopback, and the user's servers are on it.
// Nor are its servers published, since a rule that lets one listen on loopback lets it listen on every address.
func (p *profile) addNetwork(plan *confine.Plan, proxyPort uint16) {
	if proxyPort != 0 {
		p.allow("network-outbound", fmt.Sprintf(`(remote tcp "localhost:%d")`, proxyPort))
	}
	switch plan.Network {
	case confine.Loopback:
		p.allow("network-outbound", `(remote tcp "localhost:*")`)
		p.allow("network-bind network-inbound", `(local tcp "localhost:*")`)
	case confine.Anywhere:
		p.allow("network-outbound", "(remote ip)", form("remote unix-socket", p.exactly(resolver)))
		p.allow("network-bind network-inbound", "(local ip)")
		p.allow("system-socket", "(socket-domain AF_ROUTE)", "(require-all (socket-domain AF_SYSTEM) (socket-protocol 2))")
		p.allow("mach-lookup", each("global-name", networkServices)...)
	default:
	}
}
