package proxy

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"time"

	"github.com/bashrisk/bashrisk/internal/run/egress"
)

const (
	// patience is for looking a name up, and for making a connection.
	patience = 30 * time.Second
	// briefLookup is for a name that the user's proxy looks up too. Behind one, often no name server answers.
	briefLookup = 2 * time.Second
	// headStart is how long one address is tried before the next joins in.
	headStart = 250 * time.Millisecond
)

// A route is a checked way to a target: by the user's proxy, or else to one of some addresses.
type route struct {
	target    egress.Target
	upstream  *url.URL
	addresses []netip.Addr
	dial      func(ctx context.Context, network, address string) (net.Conn, error)
}

// route looks up only a name that is allowed, since a query can carry data out too.
func (s *Server) route(target egress.Target, method string) (*route, error) {
	err := s.Access.Check(target, method)
	if err != nil {
		return nil, err
	}
	r, address := &route{target: target, dial: s.Dial}, &url.URL{Scheme: "http", Host: target.String()}
	if method == egress.AnyMethod {
		address.Scheme = "https"
	}
	if r.upstream, err = s.Upstream(address); err != nil {
		return nil, err
	}
	found, err := s.lookUp(r)
	if err != nil && r.upstream == nil {
		return nil, err
	}
	var refusal error
	for _, one := range found {
		if err := s.Access.CheckAddress(target, method, one); err != nil {
			refusal = cmp.Or(refusal, err)
		} else {
			r.addresses = append(r.addresses, one.Unmap())
		}
	}
	// The user's proxy would pick an address itself.
	if refusal != nil && (len(r.addresses) == 0 || r.upstream != nil) {
		return nil, refusal
	}
	return r, nil
}

func (s *Server) lookUp(r *route) ([]netip.Addr, error) {
	if address, err := netip.ParseAddr(r.target.Host); err == nil {
		return []netip.Addr{address}, nil
	}
	if r.target.Host == egress.Localhost {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	limit := patience
	if r.upstream != nil {
		limit = briefLookup
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return s.Resolve(ctx, r.target.Host)
}

// open returns a connection whose other end is the target.
func (r *route) open() (*stream, error) {
	if r.upstream != nil {
		return r.openThroughUpstream()
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	connections, failures := make(chan net.Conn), make(chan error, len(r.addresses))
	try := func(address netip.Addr) {
		conn, err := r.dial(ctx, "tcp", netip.AddrPortFrom(address, r.target.Port).String())
		if err != nil {
			failures <- err
			return
		}
		select {
		case connections <- conn:
		case <-ctx.Done():
			conn.Close()
			failures <- ctx.Err()
		}
	}
	var first error
	for started, failed := 0, 0; failed < len(r.addresses); {
		if started < len(r.addresses) {
			go try(r.addresses[started])
			started++
		}
		select {
		case conn := <-connections:
			return newStream(conn), nil
		case err := <-failures:
			first, failed = cmp.Or(first, err), failed+1
		case <-time.After(headStart):
		}
	}
	return nil, cmp.Or(first, errors.New("the name has no address"))
}
