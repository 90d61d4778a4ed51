package egress

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/bashrisk/bashrisk/internal/base/hostglob"
	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// Access is all that the proxy lets through: what the Rules open, and every Limit too.
type Access struct {
	Rules  List
	Limits []Limit
	Source Source
}

// A Source is where the rules come from. The flag takes the place of any other, which the advice has to allow for.
type Source uint8

// The sources.
const (
	Flags Source = iota
	Domains
	Defaults
)

// A Limit is a list that can only take away.
type Limit struct {
	Rules List
	// Managed is set for the managed policy's, which no flag lifts. Any other is a project's.
	Managed bool
}

// A Refusal says what was blocked, and what would allow it.
type Refusal struct{ What, Remedy string }

func (r *Refusal) Error() string { return "blocked " + r.What + "; " + r.Remedy }

// Check returns a *Refusal unless a request may be sent. The method of a tunnel is AnyMethod.
func (a *Access) Check(t Target, method string) error {
	lists := []List{a.Rules}
	for _, limit := range a.Limits {
		lists = append(lists, limit.Rules)
	}
	refusal := &Refusal{Remedy: a.remedy(t, method, t)}
	switch {
	case slices.ContainsFunc(lists, func(l List) bool { return !l.Covers(t) }):
		refusal.What = "connecting to " + t.String()
	case !slices.ContainsFunc(lists, func(l List) bool { return !l.Allows(t, method) }):
		return nil
	case method == AnyMethod:
		refusal.What = fmt.Sprintf("HTTPS or another tunnel to %s, since network.domains lists methods for it and a tunnel hides them", t)
	default:
		refusal.What = fmt.Sprintf("a %s request to %s, a method that network.domains does not list for it", method, t)
	}
	return refusal
}

// remedy names the flags that open some targets, unless the managed policy keeps a request closed.
func (a *Access) remedy(t Target, method string, open ...Target) string {
	if slices.ContainsFunc(a.Limits, func(l Limit) bool { return l.Managed && !l.Rules.Allows(t, method) }) {
		return "the managed policy does not allow it"
	}
	for _, rule := range a.Rules {
		if a.Source == Defaults && !slices.Contains(open, rule.Target) {
			open = append(open, rule.Target)
		}
	}
	var flags []string
	for _, one := range open {
		flags = append(flags, "--allow-host", one.String())
	}
	if a.Source == Domains {
		return "allow it with " + quote.Command(flags...) + ", or network.domains in the policy"
	}
	return "allow it with " + quote.Command(flags...)
}

// CheckAddress returns a *Refusal unless a target that has passed Check may be reached at an address.
// Whoever owns a name can point it anywhere, so an address that is not public has to be listed itself.
func (a *Access) CheckAddress(t Target, method string, address netip.Addr) error {
	address = address.Unmap().WithZone("")
	kind, actual := kindOf(address), Target{address.String(), t.Port}
	lists := func(r Rule) bool {
		if (r.Port == 0 || r.Port == t.Port) && (r.Host == actual.Host || (r.Host == Localhost && kind == loopback)) {
			return List{r}.Allows(Target{r.Host, t.Port}, method)
		}
		// A glob of addresses, such as 10.0.*, lists them too. One that fits names, such as *, does not.
		return (r.Inward && r.covers(t) && kind != linkLocal) || (hostglob.IsOfAddresses(r.Host) && List{r}.Allows(actual, method))
	}
	// Under a managed list, the address has to be in that too.
	isHeld := slices.ContainsFunc(a.Limits, func(l Limit) bool { return l.Managed && !slices.ContainsFunc(l.Rules, lists) })
	if kind == public || (slices.ContainsFunc(a.Rules, lists) && !isHeld) {
		return nil
	}
	if t == actual {
		return &Refusal{fmt.Sprintf("connecting to %s, a %s address", t, kind), a.remedy(actual, method, t)}
	}
	return &Refusal{fmt.Sprintf("connecting to %s, which leads to the %s address %s", t, kind, address), a.remedy(actual, method, t, actual)}
}

// An addressKind says how far from this machine an address is.
type addressKind uint8

const (
	public addressKind = iota
	loopback
	private
	linkLocal
)

func (k addressKind) String() string {
	return [...]string{"public", "loopback", "private", "link-local"}[k]
}

func kindOf(address netip.Addr) addressKind {
	in := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return netip.MustParsePrefix(p).Contains(address) })
	}
	switch bytes := address.As16(); {
	case address.IsLoopback():
		return loopback
	case address.IsLinkLocalUnicast():
		return linkLocal
	case in("64:ff9b::/96"): // NAT64 and 6to4 carry an IPv4 address
		return kindOf(netip.AddrFrom4([4]byte(bytes[12:])))
	case in("2002::/16"):
		return kindOf(netip.AddrFrom4([4]byte(bytes[2:])))
	case address.IsPrivate(), !address.IsGlobalUnicast(),
		in("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "240.0.0.0/4", "::/96", "64:ff9b:1::/48", "fec0::/10"):
		return private
	default:
		return public
	}
}
