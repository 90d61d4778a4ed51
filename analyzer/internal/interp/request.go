package interp

import "github.com/bashrisk/bashrisk/analyzer/effect"

// A request is whom the running program is talking to, and how.
type request struct{ peer, method string }

func (p *process) Addresses(host string)  { p.in.request.peer = host }
func (p *process) Requests(method string) { p.in.request.method = method }

func (in *interp) addRequest(e *effect.Effect) {
	if e.Kind.Category() == effect.Network {
		e.Peer, e.Method = in.request.peer, in.request.method
	}
}
