//go:build unix

package seatbelt

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

const (
	censusInterval = 20 * time.Millisecond
	// censusPause is how many times its own length a census waits for the next, so that it takes little of a core.
	censusPause = 20
	// lingering is how long what a command leaves behind, such as the reader of a pipe, has to end by itself.
	lingering = 200 * time.Millisecond
	// grace is how long a process has between SIGTERM and SIGKILL.
	grace = time.Second
	// patience is how long a killed process is waited for.
	patience = 10 * time.Second
)

// A job is a command that has been started. It has a process group of its own, by which its orphans are found.
type job struct {
	tree
	watchdog *watchdog
	started  time.Time
	// command is 0 once it has been reaped, and status then says how it ended.
	command       int
	status        unix.WaitStatus
	caught, exits chan os.Signal
	// told are the members that the watchdog knows of.
	told map[identity]bool
}

func (k *Keeper) start(p *profile, s *setting) (*job, error) {
	if _, err := listProcesses(); err != nil {
		return nil, fmt.Errorf("cannot list processes: %w", err)
	}
	started := time.Now()
	w, err := startWatchdog(k.self, s.Limits.Time)
	if err != nil {
		return nil, err
	}
	j := &job{
		tree: tree{group: w.Process.Pid}, watchdog: w, started: started,
		caught: catchRelayed(), exits: make(chan os.Signal, 1), told: map[identity]bool{},
	}
	signal.Notify(j.exits, unix.SIGCHLD)
	if j.command, err = k.spawn(p, s, j.group); err != nil {
		j.end()
		return nil, err
	}
	return j, nil
}

// watch returns when the command has ended, or has had to. All that is known of its tree is then gone.
func (j *job) watch(limits confine.Limits) (outcome confine.Outcome) {
	var deadline <-chan time.Time
	if limits.Time > 0 {
		deadline = time.After(limits.Time)
	}
	census := time.NewTimer(censusInterval)
	for outcome.Exceeded == confine.NoLimit && j.command != 0 {
		select {
		case <-j.exits:
			if stop := j.reap(); stop != 0 {
				j.followStop(stop)
			}
		case sig := <-j.caught:
			j.relay(sig.(syscall.Signal))
		case <-deadline:
			outcome.Exceeded = confine.TimeLimit
		case <-census.C:
			began := time.Now()
			if count := len(j.census()); limits.Processes > 0 && count > limits.Processes {
				outcome.Exceeded = confine.ProcessLimit
			}
			census.Reset(max(censusInterval, censusPause*time.Since(began)))
		}
	}
	if limits.Time > 0 && time.Since(j.started) > limits.Time && j.status.Signal() == unix.SIGKILL { // by the watchdog
		outcome.Exceeded = confine.TimeLimit
	}
	switch outcome.Exceeded {
	case confine.NoLimit:
		j.await(lingering, func([]process) {})
		outcome.Leftovers = j.terminate()
	case confine.TimeLimit:
		j.terminate()
	default:
	}
	j.end()
	if outcome.Code = max(j.status.ExitStatus(), 0); j.status.Signaled() {
		outcome.Signal = j.status.Signal()
	}
	return outcome
}

// reap collects the command if it has ended, and returns the signal that has stopped it, if any.
func (j *job) reap() (stop syscall.Signal) {
	if j.command == 0 {
		return 0
	}
	var status unix.WaitStatus
	if pid, _ := unix.Wait4(j.command, &status, unix.WNOHANG|unix.WUNTRACED, nil); pid != j.command {
		return 0
	}
	if !status.Exited() && !status.Signaled() { // on macOS, Stopped leaves SIGSTOP out
		return status.StopSignal()
	}
	j.command, j.status = 0, status
	return 0
}

func (j *job) census() []process {
	all, err := listProcesses()
	if err != nil {
		return nil // what is known is kept for the next
	}
	members := j.members(all, j.command)
	for _, member := range members {
		if member.group != j.group && !j.told[member.identity] {
			j.told[member.identity] = true
			j.watchdog.tell(member.identity)
		}
	}
	return members
}

// await waits for the tree to be empty, and does a step with its members until then.
func (j *job) await(limit time.Duration, step func([]process)) {
	for end := time.Now().Add(limit); ; {
		j.reap()
		members := j.census()
		if (len(members) == 0 && j.command == 0) || time.Now().After(end) {
			return
		}
		step(members)
		select {
		case <-j.exits:
		case <-time.After(censusInterval):
		}
	}
}

// terminate lets processes clean up, and returns the names of those that it has told to.
func (j *job) terminate() (names []string) {
	told := map[identity]bool{}
	j.await(grace, func(members []process) {
		for _, member := range members {
			if !told[member.identity] {
				told[member.identity], names = true, append(names, member.name)
				signalAll([]process{member}, unix.SIGTERM)
			}
		}
	})
	return names
}

// end kills what is left. The group goes at one stroke, which no fork can outrun, once those who have left it are known.
func (j *job) end() {
	j.census()
	handTerminal(j.group, unix.Getpgrp())
	_ = unix.Kill(-j.group, unix.SIGKILL) // the watchdog is not reaped yet, so the group is still ours
	j.await(patience, func(members []process) { signalAll(members, unix.SIGKILL) })
	reclaimTerminal()
	j.watchdog.dismiss()
	signal.Stop(j.caught)
	signal.Stop(j.exits)
}
