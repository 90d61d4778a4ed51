package confine

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// mostPublished bounds the ports of this machine that one command can take.
	mostPublished = 64
	// firstUserPort keeps root's command from posing as a service of the system.
	firstUserPort = 1024
	// firstEphemeralPort is where the ports begin that the kernel picks. Nobody is waiting for such a one.
	firstEphemeralPort = 32768
	// withdrawInterval is how long a port can stay taken after the command has closed it.
	withdrawInterval = 250 * time.Millisecond
)

func loopbacks() []netip.Addr {
	return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
}

// A publisher lets this machine's loopback reach the servers in the command's own network, at the same ports.
// Only the keeper's confining thread has left this machine's network, so its others can listen there.
type publisher struct {
	// answering counts the connections on which the command's side may have more to say.
	answering atomic.Int32
	// mutex guards the rest.
	mutex sync.Mutex
	// network is the command's; nil until it first listens.
	network *os.File
	ports   map[uint16][]*os.File
	failed  []uint16
}

// publish takes a socket of the command that has begun to listen.
func (p *publisher) publish(socket int, at netip.AddrPort) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	port := at.Port()
	if port < firstUserPort || p.ports[port] != nil || (!at.Addr().IsUnspecified() && !slices.Contains(loopbacks(), at.Addr())) {
		return
	}
	err := p.open(socket, port)
	if err != nil && port < firstEphemeralPort && !slices.Contains(p.failed, port) && len(p.failed) < mostPublished {
		p.failed = append(p.failed, port)
		fmt.Fprintf(os.Stderr, "bashrisk: the command's server on port %d cannot be reached from this machine: %v\n", port, err)
	}
}

func (p *publisher) open(socket int, port uint16) error {
	if p.network == nil {
		fd, err := unix.IoctlRetInt(socket, unix.SIOCGSKNS)
		if err != nil {
			return err
		}
		p.network, p.ports = os.NewFile(uintptr(fd), "network"), map[uint16][]*os.File{}
		go func() {
			for range time.Tick(withdrawInterval) {
				p.withdraw()
			}
		}()
	}
	if len(p.ports) >= mostPublished {
		return fmt.Errorf("it has %d others", mostPublished)
	}
	// It takes both addresses of localhost or neither, or it could catch the clients of a server that has only one.
	listeners := map[netip.Addr]*os.File{}
	for _, host := range loopbacks() {
		listener, err := listenAt(netip.AddrPortFrom(host, port))
		if err == nil {
			listeners[host] = listener
		} else if host.Is4() || errors.Is(err, unix.EADDRINUSE) {
			for _, other := range listeners {
				other.Close()
			}
			return err
		}
	}
	for host, listener := range listeners {
		p.ports[port] = append(p.ports[port], listener)
		go accept(listener, func(client *os.File) { p.relay(client, netip.AddrPortFrom(host, port)) })
	}
	return nil
}

// withdraw gives back the ports on which the command no longer listens.
func (p *publisher) withdraw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.ports) == 0 {
		return
	}
	var table []byte
	err := p.inside(func() (err error) {
		six, _ := os.ReadFile("/proc/thread-self/net/tcp6") // a kernel can lack it
		table, err = os.ReadFile("/proc/thread-self/net/tcp")
		table = append(table, six...)
		return err
	})
	for port, listeners := range p.ports {
		if err == nil && !ListsListener(string(table), port) {
			for _, listener := range listeners {
				listener.Close()
			}
			delete(p.ports, port)
		}
	}
}

// inside does work in the command's network.
func (p *publisher) inside(work func() error) error {
	return onSpareThread(func() error {
		if err := unix.Setns(int(p.network.Fd()), unix.CLONE_NEWNET); err != nil {
			return err
		}
		return work()
	})
}

func (p *publisher) relay(client *os.File, at netip.AddrPort) {
	p.answering.Add(1)
	answered := func() { p.answering.Add(-1) }
	var server *os.File
	err := p.inside(func() (err error) {
		for _, host := range append([]netip.Addr{at.Addr()}, loopbacks()...) {
			if server, err = connectTo(netip.AddrPortFrom(host, at.Port())); err == nil {
				break
			}
		}
		return err
	})
	if err != nil {
		answered()
		return
	}
	join(client, server, answered)
}

// drain lets the last answers of a command that has ended reach their clients.
func (p *publisher) drain() {
	for end := time.Now().Add(grace); p.answering.Load() > 0 && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
}
