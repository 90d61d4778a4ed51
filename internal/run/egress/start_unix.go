//go:build unix

package egress

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// Listen returns a socket that listens on a free port of 127.0.0.1, in the network of the calling thread.
func Listen() (listener *os.File, port uint16, err error) {
	syscall.ForkLock.RLock()
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, 0, fmt.Errorf("cannot make the proxy's socket: %w", err)
	}
	unpace(fd)
	err = errors.Join(unix.Bind(fd, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}), unix.Listen(fd, unix.SOMAXCONN))
	name, nameErr := unix.Getsockname(fd)
	if err = errors.Join(err, nameErr); err != nil {
		unix.Close(fd)
		return nil, 0, fmt.Errorf("cannot listen for the proxy: %w", err)
	}
	return os.NewFile(uintptr(fd), "proxy"), uint16(name.(*unix.SockaddrInet4).Port), nil
}

// Start returns once the proxy serves on a listener, which it takes over. It ends at stop, or with this process.
func (p *Proxy) Start(listener *os.File) (stop func(), err error) {
	defer listener.Close()
	child := exec.Command(p.Program, ServeWord)
	child.Stderr, child.ExtraFiles = os.Stderr, []*os.File{listener}
	// Ctrl-C is for the command, which may need the network to clean up.
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, inputErr := child.StdinPipe()
	output, outputErr := child.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, child.Start()); err != nil {
		return nil, fmt.Errorf("cannot start the proxy: %w", err)
	}
	stop = func() {
		input.Close()
		_ = child.Wait() // it has said what went wrong
	}
	answer := make([]byte, len(Ready))
	if err = json.NewEncoder(input).Encode(p); err == nil {
		_, err = io.ReadFull(output, answer)
	}
	if err != nil || string(answer) != Ready {
		_ = child.Process.Kill() // it may have ended already
		stop()
		return nil, fmt.Errorf("%s has not started the proxy; it has to be of the same version as bashrisk", p.Program)
	}
	return stop, nil
}

// StartOnLoopback is Start on a free port of this machine's 127.0.0.1, for a system without network namespaces.
func (p *Proxy) StartOnLoopback() (port uint16, stop func(), err error) {
	listener, port, err := Listen()
	if err == nil {
		stop, err = p.Start(listener)
	}
	return port, stop, err
}
