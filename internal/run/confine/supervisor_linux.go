package confine

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// A supervisor answers the system calls that the filter hands over. It decides on
// connections. Files are for the kernel to decide on, so there it only takes notes and runs errands.
type supervisor struct {
	listener
	grants Grants
	// guardsModes is set where no read-only mount keeps a file's mode, owner and times as they are.
	guardsModes bool
	calls       []fileCall
	broker      *broker
	// runner is nil for a plan without errands.
	runner   *runner
	pinned   []string
	quiet    bool
	attempts *attempts
	buffer   [unix.PathMax]byte
}

// supervise answers in the background, for as long as calls can come.
func supervise(fd int, plan *Plan, means Means, broker *broker, notes *attempts, errands *runner) {
	s := &supervisor{listener: listener(fd), grants: plan.Grants, guardsModes: !means.Namespaces, calls: fileCalls(), attempts: notes}
	s.runner, s.pinned, s.quiet, s.calls = errands, plan.Pinned, plan.Quiet, append(s.calls, accessCalls...)
	s.broker = broker
	// From Linux 6.6, caller and supervisor can take turns on one core, which is several times faster.
	_ = unix.IoctlSetInt(fd, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	running := make(chan struct{})
	go func() {
		defer unix.Close(fd) // from then on a supervised call fails
		close(running)
		for n := new(notice); s.next(n); {
			s.answer(n)
		}
	}()
	<-running
}

func (s *supervisor) answer(n *notice) {
	switch n.call {
	case unix.SYS_CONNECT, unix.SYS_LISTEN:
		go s.answerForSocket(*n) // a connection can take long
	case unix.SYS_SOCKET:
		if n.number(2)&unix.SOCK_DGRAM != 0 {
			s.attempts.suspect(Attempt{Action: OpensUDP})
		}
		s.finish(n, unix.EPROTONOSUPPORT)
	default:
		if s.runErrand(n) {
			return
		}
		if (s.quiet && !s.guardsModes) || s.noteFiles(n) {
			s.pass(n)
		} else {
			s.finish(n, unix.EACCES)
		}
	}
}

// answerForSocket makes the call itself, with its own copy of the address, which the command cannot change once it is checked.
func (s *supervisor) answerForSocket(n notice) {
	var address []byte
	if size := n.number(3); n.call == unix.SYS_CONNECT && size > 0 {
		address = n.read(2, make([]byte, min(size, unix.SizeofSockaddrAny)))
	}
	socket, err := s.borrow(&n, 1)
	if err == nil {
		if n.call == unix.SYS_CONNECT {
			err = s.broker.connect(socket, address, procOf(int(n.thread)))
		} else {
			err = s.broker.listen(socket, n.number(2), procOf(int(n.thread)))
		}
		unix.Close(socket)
	}
	s.finish(&n, err)
}

// noteFiles reports whether a call may go on.
func (s *supervisor) noteFiles(n *notice) bool {
	for i := range s.calls {
		c := &s.calls[i]
		if c.number != n.call || c.op == opAccess {
			continue
		}
		attempt := Attempt{c.action, n.file(c, &s.buffer)}
		if n.number(c.openFlags)&(unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC) != 0 {
			attempt.Action = Writes
		}
		if attempt.Action == Alters && s.guardsModes {
			attempt.Target = actualFile(n, attempt.Target, c.onLink || n.number(c.atFlags)&unix.AT_SYMLINK_NOFOLLOW != 0)
		}
		if !s.note(attempt) && attempt.Action == Alters && s.guardsModes {
			return false
		}
	}
	return true
}

// note reports whether the plan allows an attempt as it is spelled.
func (s *supervisor) note(attempt Attempt) bool {
	if attempt.Target == "" || isOwnProcessFile(attempt.Target) {
		return true
	}
	switch grant := s.grants.For(attempt.Target); {
	case grant.Access >= attempt.Action.Needs() && (attempt.Action != Removes || !slices.Contains(s.pinned, attempt.Target)):
		s.attempts.witness(attempt)
		return true
	case grant.Reason == Protected || grant.Reason == Settings:
		s.attempts.refuse(attempt)
	default:
		s.attempts.suspect(attempt)
	}
	return false
}

// isOwnProcessFile reports whether a path means another file to each process.
func isOwnProcessFile(file string) bool {
	return strings.HasPrefix(file, "/proc/") || strings.HasPrefix(file, "/dev/fd/") || strings.HasPrefix(file, "/dev/std")
}

// actualFile follows the links in a path as the caller would; "" if it leads to no file.
func actualFile(n *notice, file string, onLink bool) string {
	// The C library alters a file that it has open by such a name.
	if fd, found := strings.CutPrefix(file, "/proc/self/fd/"); found {
		file, onLink = procOf(int(n.thread))+"/fd/"+fd, false
	}
	if _, err := os.Lstat(file); err != nil {
		return ""
	}
	last := ""
	if onLink {
		file, last = path.Split(file)
	}
	actual, err := filepath.EvalSymlinks(file)
	if err != nil {
		return ""
	}
	return path.Join(actual, last)
}
