package confine

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// keeperWord is the first argument of a keeper. The socket's number and the command follow it.
const keeperWord = "run-keeper"

const namespaces = unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC

// A setup is one way to start a keeper.
type setup uint8

// The setups, in the order in which they are tried.
const (
	// Root does without a user namespace, in which it would lose its rights to the files of others.
	asRoot setup = iota
	inUserNamespace
	withoutNamespaces
)

func (s setup) attributes() *syscall.SysProcAttr {
	switch s {
	case asRoot:
		return &syscall.SysProcAttr{Cloneflags: namespaces}
	case inUserNamespace:
		same := func(id int) []syscall.SysProcIDMap {
			return []syscall.SysProcIDMap{{ContainerID: id, HostID: id, Size: 1}}
		}
		return &syscall.SysProcAttr{
			Cloneflags: namespaces | unix.CLONE_NEWUSER, UidMappings: same(os.Geteuid()), GidMappings: same(os.Getegid()),
			AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SYS_PTRACE, unix.CAP_SETPCAP},
		}
	default:
		return nil
	}
}

// A process is a keeper that has been started.
type process struct {
	pid int
	*wire
	// stopProxy is nil unless one has been started.
	stopProxy func()
}

func (s setup) start(argv []string) (*process, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot make a socket: %w", err)
	}
	defer unix.Close(ends[1])
	// Whatever the caller has left open, such as make's job server, keeps its number.
	files := []uintptr{0, 1, 2}
	for isInherited(len(files)) {
		files = append(files, uintptr(len(files)))
	}
	words := append([]string{os.Args[0], keeperWord, strconv.Itoa(len(files))}, argv...)
	attributes := &syscall.ProcAttr{Env: os.Environ(), Files: append(files, uintptr(ends[1])), Sys: s.attributes()}
	pid, err := syscall.ForkExec("/proc/self/exe", words, attributes)
	if err != nil {
		unix.Close(ends[0])
		return nil, fmt.Errorf("cannot start /proc/self/exe: %w", err)
	}
	return &process{pid: pid, wire: newWire(ends[0])}, nil
}

func isInherited(fd int) bool {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	return err == nil && flags&unix.FD_CLOEXEC == 0
}

// end returns once the keeper is gone, and its process tree with it. Closing the socket tells it to go.
func (p *process) end() {
	p.Close()
	if p.stopProxy != nil {
		defer p.stopProxy()
	}
	for {
		if _, err := unix.Wait4(p.pid, nil, 0, nil); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}
