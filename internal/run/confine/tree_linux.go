package confine

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A tree is the command and all that it has started. Its orphans become the keeper's children.
type tree struct {
	// command is 0 once it has been reaped, and status then says how it ended.
	command int
	status  unix.WaitStatus
	empty   bool
}

// adoptOrphans makes sure that no process can leave the tree, and that the tree can be listed.
func adoptOrphans() error {
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		return fmt.Errorf("the kernel does not list a process's children (CONFIG_PROC_CHILDREN): %w", err)
	}
	return os.NewSyscallError("prctl", unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
}

// reap collects the children that have ended, and reports whether the command has been suspended.
func (t *tree) reap() (suspended bool) {
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, unix.WNOHANG|unix.WUNTRACED|unix.WALL, nil)
		switch t.empty = errors.Is(err, unix.ECHILD); {
		case pid <= 0:
			return suspended
		case pid != t.command:
		case status.Stopped():
			suspended = status.StopSignal() == unix.SIGTSTP
		default:
			t.command, t.status, suspended = 0, status, false
		}
	}
}

// signalChild is the one place that signals another process, and it reaches only a child of this one.
// A child's id cannot pass to a stranger before it is reaped, which the same goroutine does.
func signalChild(pid int, sig syscall.Signal) {
	if isChild(pid) {
		_ = unix.Kill(pid, sig) // it may have just ended
	}
}

func isChild(pid int) bool {
	const peek = unix.WEXITED | unix.WNOHANG | unix.WNOWAIT | unix.WALL
	return pid > 1 && unix.Waitid(unix.P_PID, pid, new(unix.Siginfo), peek, nil) == nil
}

func ownChildren() []int { return childrenOf("/proc/self") }

func procOf(pid int) string { return "/proc/" + strconv.Itoa(pid) }

// childrenOf takes a process's folder in /proc. A process that has just ended has no children.
func childrenOf(proc string) []int {
	var children []int
	threads, _ := os.ReadDir(proc + "/task")
	for _, thread := range threads {
		list, _ := os.ReadFile(proc + "/task/" + thread.Name() + "/children")
		for field := range strings.FieldsSeq(string(list)) {
			if pid, err := strconv.Atoi(field); err == nil {
				children = append(children, pid)
			}
		}
	}
	return children
}

const (
	censusInterval = 20 * time.Millisecond
	// censusPause is how many times its own length a census waits for the next, so that it takes little of a core.
	censusPause = 20
)

// exceeded returns the limit on processes or memory that the tree is past.
func exceeded(limits Limits) Limit {
	if limits.Processes == 0 && limits.Memory == 0 {
		return NoLimit
	}
	all, seen := ownChildren(), map[int]bool{}
	for i := 0; i < len(all); i++ {
		if seen[all[i]] { // it has changed parents during the walk
			continue
		}
		if seen[all[i]] = true; limits.Processes > 0 && len(seen) > limits.Processes {
			return ProcessLimit
		}
		all = append(all, childrenOf(procOf(all[i]))...)
	}
	// Resident size is cheap to read, but counts a shared page in each process that has it.
	if limits.Memory > 0 && total(seen, residentSize) > limits.Memory && total(seen, proportionalSize) > limits.Memory {
		return MemoryLimit
	}
	return NoLimit
}

func total(processes map[int]bool, size func(pid int) int64) (sum int64) {
	for pid := range processes {
		sum += size(pid)
	}
	return sum
}

const kibibyte = 1024

func residentSize(pid int) int64 {
	size, _ := procField(procOf(pid)+"/status", "VmRSS")
	return size * kibibyte
}

func proportionalSize(pid int) int64 {
	if size, found := procField(procOf(pid)+"/smaps_rollup", "Pss"); found {
		return size * kibibyte
	}
	return residentSize(pid) // a process can hide its map
}

// procField returns the number on a line such as "Tgid: 12".
func procField(file, name string) (number int64, found bool) {
	text, _ := os.ReadFile(file)
	_, rest, _ := strings.Cut(string(text), "\n"+name+":")
	_, err := fmt.Sscan(rest, &number)
	return number, err == nil
}
