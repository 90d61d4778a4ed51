package confine

import (
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// catchRelayed catches the signals that are passed on. One that is ignored, as under nohup, stays so for the command.
func catchRelayed() chan os.Signal {
	relayed := [...]os.Signal{
		unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGABRT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM,
		unix.SIGWINCH, unix.SIGTSTP, unix.SIGCONT,
	}
	caught := make(chan os.Signal, len(relayed))
	for _, one := range relayed {
		if !signal.Ignored(one) {
			signal.Notify(caught, one)
		}
	}
	return caught
}

// An echoes tells a signal to the program alone from one to its whole process group, such as Ctrl-C,
// which the command has already had. The keeper is in that group too, so it gets just the latter.
type echoes map[syscall.Signal][]time.Time

const (
	// echoDelay is how long the keeper's own copy of a signal is waited for.
	echoDelay = 20 * time.Millisecond
	// echoLife is how long that copy waits for the program's.
	echoLife = time.Second
)

func (e echoes) add(sig syscall.Signal, now time.Time) { e[sig] = append(e[sig], now) }

// take reports whether the keeper has had a signal too, and uses that copy up.
func (e echoes) take(sig syscall.Signal, now time.Time) (found bool) {
	for !found && len(e[sig]) > 0 {
		found, e[sig] = now.Sub(e[sig][0]) < echoLife, e[sig][1:]
	}
	return found
}

// Die ends this process by a signal, as the command was ended. It returns if the signal is one that ends nothing.
func Die(sig syscall.Signal) {
	_ = unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) // the core that matters is the command's
	raise(sig)
}

// raise has a signal take its default action on this process. os/signal cannot: it leaves Go's own handler in place.
func raise(sig syscall.Signal) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// All zeros are SIG_DFL in a struct sigaction.
	var standard, previous [4]uint64
	const maskSize = 8
	swap := func(next, old *[4]uint64) {
		// SIGKILL has no action to set.
		_, _, _ = unix.RawSyscall6(
			unix.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(old)), maskSize, 0, 0)
	}
	swap(&standard, &previous)
	_ = unix.Tgkill(unix.Getpid(), unix.Gettid(), sig)
	swap(&previous, nil)
}

// keepForeground returns what takes the terminal back. A confined shell cannot hand it back itself, since it cannot name our group.
func keepForeground() (restore func()) {
	ours := unix.Getpgrp()
	for fd := range 3 {
		if group, err := unix.IoctlGetUint32(fd, unix.TIOCGPGRP); err != nil || int(group) != ours {
			continue
		}
		return func() {
			// A group that still has a process is someone else's: the job has been sent to the background.
			if group, err := unix.IoctlGetUint32(fd, unix.TIOCGPGRP); err == nil && group > 0 && isEmptyGroup(int(group)) {
				signal.Ignore(unix.SIGTTOU)
				_ = unix.IoctlSetPointerInt(fd, unix.TIOCSPGRP, ours) // the terminal may have hung up
			}
		}
	}
	return func() {}
}

func isEmptyGroup(group int) bool {
	_, err := unix.Getpriority(unix.PRIO_PGRP, group)
	return err != nil
}
