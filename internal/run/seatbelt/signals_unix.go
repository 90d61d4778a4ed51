//go:build unix

package seatbelt

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// harmlessSignal is one that Go's runtime sends to itself all the time.
const harmlessSignal = unix.SIGURG

// groupSignals are those that a terminal or a shell sends to a whole job. They arrive here, since the command's group is another.
func groupSignals() []syscall.Signal {
	return []syscall.Signal{unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGWINCH, unix.SIGTSTP, unix.SIGCONT}
}

// catchRelayed catches the signals that are passed on. One that is ignored, as under nohup, stays so for the command.
func catchRelayed() chan os.Signal {
	relayed := append(groupSignals(), unix.SIGABRT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM)
	caught := make(chan os.Signal, len(relayed))
	for _, one := range relayed {
		if !signal.Ignored(one) {
			signal.Notify(caught, one)
		}
	}
	return caught
}

// relay passes a signal on. The ids are of children that have not been reaped, so they cannot be a stranger's.
func (j *job) relay(sig syscall.Signal) {
	if slices.Contains(groupSignals(), sig) {
		_ = unix.Kill(-j.group, sig) // they may have just ended
		if group, _ := unix.Getpgid(j.command); group == j.group {
			return
		}
	}
	_ = unix.Kill(j.command, sig)
}

// followStop gives the terminal to a command that was stopped for using it. Until then it stays with the rest of a pipeline.
// In the background, or after Ctrl-Z, this process stops too, for the shell to see its job stop.
func (j *job) followStop(stop syscall.Signal) {
	wantsTerminal := stop == unix.SIGTTIN || stop == unix.SIGTTOU
	switch {
	case wantsTerminal && handTerminal(unix.Getpgrp(), j.group):
		j.relay(unix.SIGCONT)
	case wantsTerminal || stop == unix.SIGTSTP:
		handTerminal(j.group, unix.Getpgrp())
		// Without a terminal no shell would wake this process.
		withTerminal(func(int, int) { _ = unix.Kill(os.Getpid(), unix.SIGSTOP) })
	}
}

// withTerminal calls a function with the controlling terminal and its foreground group, if there is one.
func withTerminal(do func(fd, foreground int)) {
	fd, err := unix.Open("/dev/tty", unix.O_RDWR|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	if group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP); err == nil {
		do(fd, int(int32(group)))
	}
}

func setForeground(fd, group int) bool {
	signal.Ignore(unix.SIGTTOU) // or a process in the background would be stopped for this
	return unix.IoctlSetPointerInt(fd, unix.TIOCSPGRP, group) == nil
}

func handTerminal(from, to int) (handed bool) {
	withTerminal(func(fd, foreground int) { handed = foreground == from && setForeground(fd, to) })
	return handed
}

// reclaimTerminal takes the terminal from a group that is gone, such as that of a confined shell which was killed.
func reclaimTerminal() {
	withTerminal(func(fd, foreground int) {
		all, err := listProcesses()
		if err == nil && !slices.ContainsFunc(all, func(p process) bool { return p.group == foreground }) {
			setForeground(fd, unix.Getpgrp())
		}
	})
}

// Die ends this process by a signal, as the command was ended. It returns if it cannot.
// Go's own handlers cannot be taken off without the C library, so the process becomes a shell, which has none.
func Die(sig syscall.Signal) {
	const bySignal = 128
	script := fmt.Sprintf("ulimit -c 0; kill -%d $$; exit %d", sig, bySignal+sig) // the core that matters is the command's
	_ = syscall.Exec("/bin/sh", []string{"sh", "-c", script}, nil)
}
