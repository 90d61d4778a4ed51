package confine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An operation is what a fileCall comes to for a runner.
type operation uint8

const (
	opNone operation = iota
	opOpen
	opCreat
	opMkdir
	opSymlink
	opUnlink
	opRmdir
	opRename
	opChmod
	opChown
	opAttribute
	opTimes
	opAccess
)

// accessCalls are watched only for the sake of errands.
var accessCalls = []fileCall{
	{number: unix.SYS_FACCESSAT, op: opAccess, dir: 1, path: 2},
	{number: unix.SYS_FACCESSAT2, op: opAccess, dir: 1, path: 2},
}

// runErrand reports whether it has answered a call.
func (s *supervisor) runErrand(n *notice) bool {
	at := slices.IndexFunc(s.calls, func(c fileCall) bool { return c.number == n.call })
	if s.runner == nil || at < 0 || s.calls[at].op == opNone {
		return false
	}
	c := &s.calls[at]
	file, to := s.named(n, c), ""
	if c.op == opRename {
		to = s.named(n, &s.calls[at+1])
	}
	if file == "" || (to == "" && s.grants.For(file).Access == Write && !slices.ContainsFunc(s.runner.errands, isAround(file))) {
		return false
	}
	err := s.runner.do(s.step(n, c, file, to))
	if errors.Is(err, errNoErrand) {
		return false
	}
	if err != nil || c.op != opOpen && c.op != opCreat {
		s.finish(n, err)
	}
	return true
}

func isAround(file string) func(Errand) bool {
	return func(e Errand) bool { return file == e.Path || strings.HasPrefix(file, e.Path+"/") }
}

// named returns the path that a call names, without the links that lead to its folder.
func (s *supervisor) named(n *notice, c *fileCall) string {
	file := n.file(c, &s.buffer)
	if fd, found := strings.CutPrefix(file, "/proc/self/fd/"); found && c.action == Alters {
		file, _ = os.Readlink(procOf(int(n.thread)) + "/fd/" + fd)
	}
	dir, err := filepath.EvalSymlinks(path.Dir(file))
	if err != nil || !path.IsAbs(file) {
		return ""
	}
	return path.Join(dir, path.Base(file))
}

// step reads a call's arguments, and returns what the runner is to do. In every call, what it takes follows the path.
func (s *supervisor) step(n *notice, c *fileCall, file, to string) func() error {
	r, next := s.runner, max(c.dir, c.path)+1
	switch c.op {
	case opOpen, opCreat:
		flags, mode := unix.O_CREAT|unix.O_WRONLY|unix.O_TRUNC, uint32(0)
		if c.op == opOpen {
			flags, next = n.number(next), next+1
		}
		if flags&unix.O_CREAT != 0 {
			mode = n.newMode(next)
		}
		return func() error {
			fd, err := r.open(file, flags, mode)
			if err == nil {
				defer unix.Close(fd)
				err = s.hand(n, fd, flags&unix.O_CLOEXEC)
			}
			return err
		}
	case opMkdir:
		mode := n.newMode(next)
		return func() error { return r.mkdir(file, mode) }
	case opSymlink:
		target, _, _ := bytes.Cut(n.read(1, s.buffer[:]), []byte{0})
		return func() error { return r.symlink(file, string(target)) }
	case opUnlink:
		return func() error { return r.remove(file, n.number(c.atFlags)) }
	case opRmdir:
		return func() error { return r.remove(file, unix.AT_REMOVEDIR) }
	case opRename:
		return func() error { return r.rename(file, to, uint(n.number(c.atFlags))) }
	case opChmod:
		return func() error { return r.chmod(file, uint32(n.number(next))) }
	case opChown:
		return func() error {
			return r.alter(file, func(dir int, name string) error {
				return unix.Fchownat(dir, name, n.number(next), n.number(next+1), unix.AT_SYMLINK_NOFOLLOW)
			})
		}
	case opAttribute: // programs know file systems without them
		return func() error { return r.alter(file, func(int, string) error { return unix.EOPNOTSUPP }) }
	case opTimes:
		times := n.times(next)
		return func() error {
			return r.alter(file, func(dir int, name string) error { return unix.UtimesNanoAt(dir, name, times, unix.AT_SYMLINK_NOFOLLOW) })
		}
	default:
		return func() error { return r.access(file, uint32(n.number(next))) }
	}
}

// newMode returns the mode of a new file, under the caller's umask.
func (n *notice) newMode(a arg) uint32 {
	status, _ := os.ReadFile(procOf(int(n.thread)) + "/status")
	_, rest, _ := strings.Cut(string(status), "\nUmask:\t")
	digits, _, _ := strings.Cut(rest, "\n")
	mask, err := strconv.ParseUint(digits, 8, 32)
	if err != nil {
		mask = 0o077
	}
	return uint32(n.number(a)) &^ uint32(mask)
}

// times returns the pair that an argument points to; nil, which stands for now, if there is none.
func (n *notice) times(a arg) []unix.Timespec {
	times := make([]unix.Timespec, 2)
	if _, err := binary.Decode(n.read(a, make([]byte, binary.Size(times))), binary.NativeEndian, times); err != nil {
		return nil
	}
	return times
}

// hand ends a call by giving the caller a copy of a descriptor.
func (l listener) hand(n *notice, fd, flags int) error {
	// The kernel's struct seccomp_notif_addfd.
	request := struct {
		id                   uint64
		_, source, _, fdFlag uint32
	}{id: n.id, source: uint32(fd), fdFlag: uint32(flags)}
	theirs, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l), unix.SECCOMP_IOCTL_NOTIF_ADDFD, uintptr(unsafe.Pointer(&request)))
	if errno != 0 {
		return errno
	}
	return ioctl(l, unix.SECCOMP_IOCTL_NOTIF_SEND, &answer{id: n.id, value: int64(theirs)})
}
