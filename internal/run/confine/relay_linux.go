package confine

import (
	"errors"
	"io"
	"net/netip"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// TCP between two networks, by plain system calls, since this program does not link net.

// accept handles each client in the background, until the listener is closed.
func accept(listener *os.File, handle func(client *os.File)) {
	raw, err := listener.SyscallConn()
	for err == nil {
		var fd int
		var failure error
		err = raw.Read(func(listening uintptr) bool {
			fd, _, failure = unix.Accept4(int(listening), unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK)
			return !errors.Is(failure, unix.EAGAIN)
		})
		if err == nil && failure == nil {
			go func() {
				client := stream(fd)
				defer client.Close()
				handle(client)
			}()
		} else if err == nil { // out of descriptors, for now
			time.Sleep(censusInterval)
		}
	}
}

// join passes bytes both ways, and then closes the server's side. It calls answered when the server has said all.
func join(client, server *os.File, answered func()) {
	defer server.Close()
	var asking sync.WaitGroup
	asking.Go(func() { pass(client, server) })
	pass(server, client)
	answered()
	asking.Wait()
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
