package exec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

const sinkhole = "127.0.0.77"

func (o *observer) socketCall(p *process, call *syscall) {
	address := call.arg(1)
	switch internet := strings.Contains(address, "AF_INET"); {
	case call.name == "listen" && p.bound != "":
		e := effect.Effect{Kind: effect.Listen, Target: effect.Target{Name: "port " + portOf(p.bound)}}
		if host := quoted(p.bound); host == "0.0.0.0" || host == "::" {
			e.Traits = effect.Public
		}
		o.add(p, e)
	case call.name == "bind" && internet:
		p.bound = address
	case call.name == "bind" && strings.Contains(address, `sun_path="`): // an abstract name has an @, and is no file
		o.made(p, p.resolve("", address))
	case call.errno == "ENETUNREACH" && portOf(address) != "0":
		o.unreached[quoted(address)] = true
		o.add(p, effect.Effect{Kind: effect.Connect, Target: effect.Target{Name: quoted(address)}})
	case call.name == "connect" && portOf(address) == "53" && slices.Contains([]string{"dig", "host", "nslookup"}, p.name):
		o.add(p, effect.Effect{Kind: effect.Connect, Target: effect.Target{Name: nameServerOf(p.program)}})
	case call.name == "connect" && internet && portOf(address) != "53" && portOf(address) != "0":
		peer := o.contact(effect.Connect, quoted(address) == sinkhole)
		o.peers[fileBehind(call.arg(0))] = peer
		o.add(p, peer)
	}
}

// nameServerOf goes by the arguments, since every server has the sinkhole's address.
func nameServerOf(p *program) string {
	for _, word := range p.words() {
		if server, isServer := strings.CutPrefix(word, "@"); isServer {
			return strings.ToLower(server)
		}
	}
	return "the name server"
}

func portOf(address string) string {
	_, rest, _ := strings.Cut(address, "htons(")
	port, _, _ := strings.Cut(rest, ")")
	return port
}

// contact returns an effect on the host that was last looked up, or else on loopback.
func (o *observer) contact(kind effect.Kind, remote bool) effect.Effect {
	if remote {
		return effect.Effect{Kind: kind, Target: effect.Target{Name: cmp.Or(o.host, sinkhole)}}
	}
	return effect.Effect{Kind: kind, Target: effect.Target{Name: "localhost"}, Traits: effect.Loopback}
}
