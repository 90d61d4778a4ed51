// Package egress says which hosts a confined command may reach, and starts the proxy that holds it to them.
// It links no network code: the proxy itself is in the companion program.
package egress

import (
	"errors"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/hostglob"
)

// AnyMethod in a list of methods stands for all of them, and for protocols that have none.
const AnyMethod = "*"

// A Target is where a connection goes.
type Target struct {
	// Host is a name in lower case without a final dot, or an address without brackets.
	Host string
	// Port is 0 for any.
	Port uint16
}

// ParseTarget reads HOST or HOST:PORT.
func ParseTarget(text string) (Target, error) {
	return parse(text, "")
}

// parse lets a name have some more characters.
func parse(text, more string) (Target, error) {
	if strings.ContainsAny(text, "/@") {
		return Target{}, errors.New("give HOST or HOST:PORT, without a scheme, a user or a path")
	}
	var target Target
	host := strings.ToLower(text)
	if at := strings.LastIndexByte(host, ':'); at >= 0 && (strings.Count(host, ":") == 1 || strings.HasSuffix(host[:at], "]")) {
		port, err := strconv.ParseUint(host[at+1:], 10, 16)
		if err != nil || port == 0 {
			return Target{}, errors.New("a port is a number from 1 to 65535")
		}
		host, target.Port = host[:at], uint16(port)
	}
	bare := host
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		bare = host[1 : len(host)-1]
	}
	if address, err := netip.ParseAddr(bare); err == nil && address.Zone() == "" {
		target.Host = address.Unmap().String()
		return target, nil
	}
	if target.Host = strings.TrimSuffix(host, "."); !isName(target.Host, more) {
		return Target{}, errors.New("that is neither a host name in ASCII nor an address")
	}
	return target, nil
}

func isName(host, more string) bool {
	const longest = 253
	labels := strings.Split(host, ".")
	// Some resolvers read 127.1, 2130706433 or 0x7f000001 as an address.
	last := labels[len(labels)-1]
	digits, isHex := strings.CutPrefix(last, "0x")
	isNumber := strings.Trim(last, "0123456789") == "" || isHex && strings.Trim(digits, "0123456789abcdef") == ""
	return len(host) <= longest && !isNumber && !slices.Contains(labels, "") &&
		strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-_"+more) == ""
}

func (t Target) String() string {
	switch {
	case t.Port == 0:
		return t.Host
	case strings.Contains(t.Host, ":"):
		return "[" + t.Host + "]:" + strconv.Itoa(int(t.Port))
	default:
		return t.Host + ":" + strconv.Itoa(int(t.Port))
	}
}

// Localhost is the name of the loopback, for which no name server is asked.
const Localhost = "localhost"

// IsLoopback reports whether a target is this machine by its spelling alone.
func (t Target) IsLoopback() bool {
	address, err := netip.ParseAddr(t.Host)
	return t.Host == Localhost || (err == nil && address.IsLoopback())
}

// A Rule opens some hosts.
type Rule struct {
	// Target has a glob for its host.
	Target
	// Methods are those of HTTP, in upper case, or AnyMethod.
	Methods []string
	// Inward lets the name lead to a loopback or private address.
	Inward bool
	// Relayed is for a client that uses no proxy for a loopback address. That port is then open on the command's own loopback.
	Relayed bool
	// Reason is why the host is open, for people.
	Reason string
}

// ParseRule reads HOST or HOST:PORT, where a star in the host stands for any text. The rule allows every method.
func ParseRule(text, reason string) (Rule, error) {
	target, err := parse(text, "*")
	return Rule{Target: target, Methods: []string{AnyMethod}, Reason: reason}, err
}

func (r *Rule) covers(t Target) bool {
	return (r.Port == 0 || r.Port == t.Port) && hostglob.Matches(r.Host, t.Host)
}

// A List opens what any of its rules does.
type List []Rule

// Covers reports whether a list names a target, with whatever methods.
func (l List) Covers(t Target) bool {
	return slices.ContainsFunc(l, func(r Rule) bool { return r.covers(t) })
}

// Allows takes AnyMethod for a tunnel, in which no method can be seen.
func (l List) Allows(t Target, method string) bool {
	return slices.ContainsFunc(l, func(r Rule) bool {
		has := func(method string) bool { return slices.Contains(r.Methods, method) }
		return r.covers(t) && (has(AnyMethod) || has(method) || (method == "HEAD" && has("GET")))
	})
}
