package confine

import (
	"bytes"
	"errors"
	"os"
	"path"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A notice is the kernel's struct seccomp_notif: a system call that waits for the supervisor.
type notice struct {
	id        uint64
	thread, _ uint32
	callData
}

// An answer is the kernel's struct seccomp_notif_resp.
type answer struct {
	id    uint64
	value int64 // what the call returns
	errno int32
	flags uint32
}

// A listener is where notices arrive.
type listener int

func ioctl[T notice | answer | uint64](l listener, request uintptr, data *T) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l), request, uintptr(unsafe.Pointer(data))); errno != 0 {
		return errno
	}
	return nil
}

// next waits for a notice, and returns false when no more can come.
func (l listener) next(n *notice) bool {
	for {
		*n = notice{}
		switch err := ioctl(l, unix.SECCOMP_IOCTL_NOTIF_RECV, n); {
		case err == nil:
			return true
		case errors.Is(err, unix.EINTR):
		case !errors.Is(err, unix.ENOENT) || l.isDeserted(): // ENOENT is also for one caller that has given up
			return false
		}
	}
}

func (l listener) isDeserted() bool {
	state := []unix.PollFd{{Fd: int32(l)}}
	_, err := unix.Poll(state, 0)
	return err == nil && state[0].Revents&unix.POLLHUP != 0
}

// pass lets the kernel make a call. Its arguments can change in between, so nothing may rest on having read them.
func (l listener) pass(n *notice) {
	_ = ioctl(l, unix.SECCOMP_IOCTL_NOTIF_SEND, &answer{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}) // the caller may be gone
}

// finish ends a call in the kernel's place.
func (l listener) finish(n *notice, result error) {
	errno, known := errors.AsType[unix.Errno](result)
	if result != nil && !known {
		errno = unix.EACCES
	}
	_ = ioctl(l, unix.SECCOMP_IOCTL_NOTIF_SEND, &answer{id: n.id, errno: -int32(errno)}) // the caller may be gone
}

// borrow returns a copy of one of the caller's descriptors.
func (l listener) borrow(n *notice, a arg) (int, error) {
	id, _ := procField(procOf(int(n.thread))+"/status", "Tgid")
	process, err := unix.PidfdOpen(int(id), 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(process)
	// While the call waits, its thread's id cannot have passed to another.
	if err := ioctl(l, unix.SECCOMP_IOCTL_NOTIF_ID_VALID, &n.id); err != nil {
		return 0, err
	}
	return unix.PidfdGetfd(process, n.number(a), 0)
}

// canSupervise reports whether the keeper may take descriptors from its descendants.
func canSupervise(privileged bool) bool {
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	const adminOnly, nobody = "2", "3"
	if level := strings.TrimSpace(string(scope)); level == nobody || (level == adminOnly && !privileged) {
		return false
	}
	// A container's own filter refuses the call whatever its arguments.
	_, err := unix.PidfdGetfd(-1, 0, 0)
	return errors.Is(err, unix.EBADF)
}

// number returns an argument that is an int; 0 for none.
func (n *notice) number(a arg) int {
	if a == 0 {
		return 0
	}
	return int(int32(n.args[a-1]))
}

// read copies as much as there is of the memory that an argument points to.
func (n *notice) read(a arg, buffer []byte) []byte {
	if len(buffer) == 0 {
		return nil
	}
	local := []unix.Iovec{{Base: &buffer[0]}}
	local[0].SetLen(len(buffer))
	size, _ := unix.ProcessVMReadv(int(n.thread), local, []unix.RemoteIovec{{Base: uintptr(n.args[a-1]), Len: len(buffer)}}, 0)
	return buffer[:max(size, 0)]
}

// file returns the absolute path that a call names; "" if there is none to tell.
func (n *notice) file(c *fileCall, buffer *[unix.PathMax]byte) string {
	var name []byte
	// Most paths are short, and each page that is read costs time.
	for _, size := range [...]int{256, len(buffer)} {
		ended := c.path == 0 || n.args[c.path-1] == 0
		if !ended {
			name, _, ended = bytes.Cut(n.read(c.path, buffer[:size]), []byte{0})
		}
		if ended {
			return n.absolute(c.dir, string(name))
		}
	}
	return ""
}

func (n *notice) absolute(dir arg, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	link := "/cwd"
	if dir != 0 && n.number(dir) != unix.AT_FDCWD {
		link = "/fd/" + strconv.Itoa(n.number(dir))
	}
	if start, err := os.Readlink(procOf(int(n.thread)) + link); err == nil && path.IsAbs(start) {
		return path.Join(start, name)
	}
	return ""
}
