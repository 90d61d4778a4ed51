package command

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A Network is the part of a Shell that is told whom a program talks to, and keeps the record of its call.
type Network interface {
	// Addresses and Requests give the host and the HTTP method of the network effects that follow.
	Addresses(host string)
	Requests(method string)
	// ActsOn gives the resource of the effects that follow.
	ActsOn(resource effect.Resource)
	// Recorded returns the call as it leaves the analyzer; nil if calls are not kept.
	Recorded() *effect.Call
}

// HostOf returns the host in a URL, "user@host:path" or "host:port".
func HostOf(address value.Word) string {
	host := hostIn(address)
	if text, known := host.Known(); known {
		return strings.ToLower(text)
	}
	return host.String()
}

// HasKnownHost reports whether the host in an address is known before run time.
func HasKnownHost(address value.Word) bool {
	return !slices.ContainsFunc(hostIn(address).Parts, func(part value.Part) bool { return part.Kind == value.Hole })
}

func hostIn(address value.Word) value.Word {
	if scheme, rest, ok := address.Cut("://"); ok && !strings.ContainsAny(scheme.String(), "/?") {
		address = rest
	}
	for _, end := range []string{"/", "?", "#"} {
		address, _, _ = address.Cut(end)
	}
	_, address, _ = address.CutLast("@")
	if inner, ok := strings.CutPrefix(address.Prefix(), "["); ok {
		host, _, _ := strings.Cut(inner, "]")
		return value.Text(host)
	}
	if address.Is("::1") {
		return address
	}
	address, _, _ = address.Cut(":")
	return address
}

// IsLoopback reports whether a host is this machine.
func IsLoopback(host string) bool {
	if rest, ok := strings.CutPrefix(host, "127."); ok {
		return strings.Trim(rest, "0123456789.") == ""
	}
	return host == "localhost" || host == "::1" || host == "0.0.0.0" || host == "" || strings.HasSuffix(host, ".localhost")
}

// Contact records a network effect on the host in an address. If the address
// or the sent data holds anything read from a local file, that is an upload.
func (c *Call) Contact(kind effect.Kind, address value.Field, sent value.Value) {
	if c.Is(DryRun) && kind.Changes() {
		return
	}
	host := HostOf(address.Word)
	c.Addresses(host)
	var traits effect.Traits
	if IsLoopback(host) {
		traits = effect.Loopback
	}
	name := address.With(value.Text(host))
	payload := sent.Payload()
	if inAddress := address.Payload(); inAddress.Origin.Has(effect.FromSecret) {
		payload = payload.Merge(inAddress)
	}
	if kind != effect.Upload && !c.Is(DryRun) && payload.Origin.Has(LocalData) {
		resource := c.resource
		c.Emit(effect.Upload, name, traits, payload)
		c.resource = resource
		if kind == effect.Connect {
			return
		}
		payload = effect.Payload{}
	}
	c.Emit(kind, name, traits, payload)
}

// LocalData are the origins that make sent text an upload.
const LocalData = effect.FromFile | effect.FromOutsideFile | effect.FromSecret

// Fetched returns the content that an address answers with.
func (c *Call) Fetched(address value.Field) value.Value {
	payload := effect.Payload{Origin: effect.FromNetwork, Source: value.Abbreviate(address.String())}
	return value.Value{c.Unknown(0, payload).MaySplit().Word()}
}
