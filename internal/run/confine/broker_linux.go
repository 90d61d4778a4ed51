package confine

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

const loopbackDevice = "lo"

// A broker connects the command's sockets, to its own listeners and to what the plan allows.
// Neither a namespace nor a read-only mount closes a Unix socket that has a path, such as Docker's.
type broker struct {
	plan       *Plan
	ownNetwork bool
	attempts   *attempts
	publisher  *publisher
	began      unix.Timespec
	// mutex guards own, and is held from a listen until that is noted.
	mutex sync.Mutex
	own   map[endpoint]bool
}

// An endpoint is where a socket listens. It has an address, an abstract name or a file.
type endpoint struct {
	address netip.AddrPort
	name    string
	file    fileID
}

// A fileID has the time of birth, since the number of a deleted inode is soon given out again.
type fileID struct {
	device, inode uint64
	born          int64
}

func newBroker(plan *Plan, ownNetwork bool, notes *attempts, publisher *publisher) *broker {
	b := &broker{plan: plan, ownNetwork: ownNetwork, attempts: notes, publisher: publisher, own: map[endpoint]bool{}}
	_ = unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &b.began) // the clock that stamps files, which every kernel has
	if plan.Proxy != nil {
		for _, at := range append(plan.Proxy.Relayed(), netip.AddrPortFrom(loopbacks()[0], plan.proxyPort)) {
			b.own[endpoint{address: at}] = true
		}
	}
	return b
}

func (b *broker) owns(endpoints ...endpoint) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.ContainsFunc(endpoints, func(e endpoint) bool { return b.own[e] })
}

// connect takes a struct sockaddr, and the caller's folder in /proc.
func (b *broker) connect(socket int, address []byte, proc string) error {
	const familySize, inetSize, inet6Size = 2, 8, 24
	if len(address) < familySize {
		return unix.EINVAL
	}
	var err error
	switch family, rest := binary.NativeEndian.Uint16(address), address[familySize:]; {
	case family == unix.AF_UNIX && len(rest) > 0 && rest[0] != 0:
		name, _, _ := bytes.Cut(rest, []byte{0})
		return b.connectFile(socket, string(name), proc)
	case family == unix.AF_UNIX && len(rest) > 0:
		err = b.admitName("@" + string(rest[1:]))
	case family == unix.AF_INET && len(address) >= inetSize:
		err = b.admitAddress(netip.AddrFrom4([4]byte(address[4:])), binary.BigEndian.Uint16(rest))
	case family == unix.AF_INET6 && len(address) >= inet6Size:
		err = b.admitAddress(netip.AddrFrom16([16]byte(address[8:])).Unmap(), binary.BigEndian.Uint16(rest))
	case family == unix.AF_NETLINK && len(bytes.Trim(rest, "\x00")) > 0:
		err = unix.EPERM // any peer but the kernel takes a capability, which the keeper has
	case family != unix.AF_UNSPEC && family != unix.AF_NETLINK:
		err = unix.EINVAL
	}
	if err != nil {
		return err
	}
	_, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(socket), uintptr(unsafe.Pointer(&address[0])), uintptr(len(address)))
	if errno != 0 {
		return errno
	}
	return nil
}

// admitAddress fails as a machine without a network would, which programs are ready for.
func (b *broker) admitAddress(host netip.Addr, port uint16) error {
	wildcard, loopback := netip.IPv6Unspecified(), netip.IPv6Loopback()
	if host.Is4() {
		wildcard, loopback = netip.IPv4Unspecified(), netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	if host == wildcard {
		host = loopback
	}
	peer := netip.AddrPortFrom(host, port)
	isOwn := b.owns(endpoint{address: peer}, endpoint{address: netip.AddrPortFrom(wildcard, port)})
	if b.plan.Network == Anywhere || (host.IsLoopback() && (isOwn || b.plan.Network == Loopback)) {
		return nil
	}
	switch b.attempts.suspect(Attempt{DialsIP, peer.String()}); {
	case b.ownNetwork:
		return nil // it has nowhere else to go
	case host.IsLoopback():
		return unix.ECONNREFUSED
	default:
		return unix.ENETUNREACH
	}
}

func (b *broker) admitName(name string) error {
	if b.ownNetwork || b.owns(endpoint{name: name}) {
		return nil
	}
	b.attempts.suspect(Attempt{DialsUnix, name})
	return unix.ECONNREFUSED
}

// connectFile connects by the descriptor that it has checked, and not by the name again.
func (b *broker) connectFile(socket int, name, proc string) error {
	fd, err := openAs(proc, name)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	actual, _ := os.Readlink(pathOf(fd))
	id, isNew := b.identify(fd)
	kind, _ := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_TYPE)
	// A datagram socket never listens, so only its age tells whose it is.
	isOwn := b.owns(endpoint{file: id}) || (kind == unix.SOCK_DGRAM && isNew)
	holdsIt := func(allowed string) bool { return effect.Within(actual, allowed) }
	if !isOwn && !slices.ContainsFunc(b.plan.Sockets, holdsIt) && !slices.ContainsFunc(b.plan.Services, holdsIt) {
		b.attempts.suspect(Attempt{DialsUnix, actual})
		return unix.EACCES
	}
	return unix.Connect(socket, &unix.SockaddrUnix{Name: pathOf(fd)})
}

// openAs finds a file as another process would.
func openAs(proc, name string) (int, error) {
	if rest, own := strings.CutPrefix(name, "/proc/self/"); own {
		name = proc + "/" + rest
	} else if !path.IsAbs(name) {
		name = proc + "/cwd/" + name
	}
	return unix.Open(name, unix.O_PATH|unix.O_CLOEXEC, 0)
}

// identify also reports whether a file was made during the run.
func (b *broker) identify(fd int) (id fileID, isNew bool) {
	var stat unix.Statx_t
	if unix.Statx(fd, "", unix.AT_EMPTY_PATH, unix.STATX_INO|unix.STATX_BTIME|unix.STATX_MTIME, &stat) != nil {
		return id, false
	}
	born := stat.Btime
	if stat.Mask&unix.STATX_BTIME == 0 {
		born = stat.Mtime
	}
	id = fileID{unix.Mkdev(stat.Dev_major, stat.Dev_minor), stat.Ino, born.Sec*1e9 + int64(born.Nsec)}
	return id, id.born >= b.began.Nano()
}

// listen keeps a listener on loopback unless the plan opens the network, and notes it as the command's own.
func (b *broker) listen(socket, backlog int, proc string) error {
	domain, err := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_DOMAIN)
	if err != nil {
		return err
	}
	if domain != unix.AF_UNIX && b.plan.Network != Anywhere && !b.ownNetwork {
		if device, _ := unix.GetsockoptString(socket, unix.SOL_SOCKET, unix.SO_BINDTODEVICE); device != loopbackDevice {
			if err := unix.BindToDevice(socket, loopbackDevice); err != nil {
				return err
			}
		}
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if err := unix.Listen(socket, backlog); err != nil {
		return err
	}
	for _, e := range b.endpointsOf(socket, proc) {
		if b.own[e] = true; b.ownNetwork && b.plan.Published && e.address.IsValid() {
			b.publisher.publish(socket, e.address)
		}
	}
	return nil
}

func (b *broker) endpointsOf(socket int, proc string) []endpoint {
	at := func(host netip.Addr, port int) endpoint {
		return endpoint{address: netip.AddrPortFrom(host, uint16(port))}
	}
	name, _ := unix.Getsockname(socket)
	switch name := name.(type) {
	case *unix.SockaddrInet4:
		return []endpoint{at(netip.AddrFrom4(name.Addr), name.Port)}
	case *unix.SockaddrInet6:
		host := netip.AddrFrom16(name.Addr).Unmap()
		if only, err := unix.GetsockoptInt(socket, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY); err == nil && only == 0 && host.IsUnspecified() {
			return []endpoint{at(host, name.Port), at(netip.IPv4Unspecified(), name.Port)}
		}
		return []endpoint{at(host, name.Port)}
	case *unix.SockaddrUnix:
		if strings.HasPrefix(name.Name, "@") {
			return []endpoint{{name: name.Name}}
		}
		// The name may lead to another socket by now, but not to an older one that counts.
		if fd, err := openAs(proc, name.Name); err == nil {
			defer unix.Close(fd)
			if id, isNew := b.identify(fd); isNew {
				return []endpoint{{file: id}}
			}
		}
	}
	return nil
}
