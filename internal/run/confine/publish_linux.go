package confine

import (
	"errors"
	"fmt"
	"io"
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
	if err := p.open(socket, port); err != nil && port < firstEphemeralPort && !slices.Contains(p.failed, port) && len(p.failed) < mostPublished {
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
		go p.accept(listener, netip.AddrPortFrom(host, port))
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

func (p *publisher) accept(listener *os.File, at netip.AddrPort) {
	raw, err := listener.SyscallConn()
	for err == nil {
		var fd int
		var failure error
		err = raw.Read(func(listening uintptr) bool {
			fd, _, failure = unix.Accept4(int(listening), unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK)
			return !errors.Is(failure, unix.EAGAIN)
		})
		if err == nil && failure == nil {
			p.answering.Add(1)
			go p.relay(stream(fd), at)
		} else if err == nil { // out of descriptors, for now
			time.Sleep(censusInterval)
		}
	}
}

func (p *publisher) relay(client *os.File, at netip.AddrPort) {
	defer client.Close()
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
		p.answering.Add(-1)
		return
	}
	defer server.Close()
	var asking sync.WaitGroup
	asking.Go(func() { pass(client, server) })
	pass(server, client)
	p.answering.Add(-1)
	asking.Wait()
}

// drain lets the last answers of a command that has ended reach their clients.
func (p *publisher) drain() {
	for end := time.Now().Add(grace); p.answering.Load() > 0 && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
}

func pass(from, to *os.File) {
	if _, err := io.Copy(struct{ io.Writer }{to}, struct{ io.Reader }{from}); err != nil {
		_ = to.SetReadDeadline(time.Now()) // which ends the other direction
	}
	if raw, err := to.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = unix.Shutdown(int(fd), unix.SHUT_WR) }) // the peer may be gone
	}
}

// stream takes a connected socket that does not block.
func stream(fd int) *os.File {
	_ = unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1) // it only saves time
	return os.NewFile(uintptr(fd), "connection")
}

func socketFor(at netip.AddrPort) (int, unix.Sockaddr, error) {
	if at.Addr().Is4() {
		fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		return fd, &unix.SockaddrInet4{Addr: at.Addr().As4(), Port: int(at.Port())}, err
	}
	fd, err := unix.Socket(unix.AF_INET6, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return fd, &unix.SockaddrInet6{Addr: at.Addr().As16(), Port: int(at.Port())}, err
}

func listenAt(at netip.AddrPort) (*os.File, error) {
	fd, address, err := socketFor(at)
	if err != nil {
		return nil, err
	}
	if err = errors.Join(unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1), unix.SetNonblock(fd, true)); err == nil {
		err = unix.Bind(fd, address)
	}
	if err == nil { // unbound, it would listen on every interface
		err = unix.Listen(fd, unix.SOMAXCONN)
	}
	if err != nil {
		unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), "listener"), nil
}

func connectTo(at netip.AddrPort) (*os.File, error) {
	fd, address, err := socketFor(at)
	if err != nil {
		return nil, err
	}
	if err = errors.Join(unix.Connect(fd, address), unix.SetNonblock(fd, true)); err != nil {
		unix.Close(fd)
		return nil, err
	}
	return stream(fd), nil
}
