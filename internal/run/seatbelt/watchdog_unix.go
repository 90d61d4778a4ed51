//go:build unix

package seatbelt

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// watchdogWord is the first argument of the watchdog. The time limit follows.
const watchdogWord = "run-watchdog"

// A watchdog leads the command's process group, so that the group's id cannot pass to strangers.
type watchdog struct {
	*exec.Cmd
	// news takes the members that have left the group. Its end, when this process dies, sets the watchdog off.
	news io.WriteCloser
}

func startWatchdog(self string, limit time.Duration) (*watchdog, error) {
	w := &watchdog{Cmd: exec.Command(self, watchdogWord, limit.String())}
	w.SysProcAttr, w.Env = &syscall.SysProcAttr{Setpgid: true}, []string{}
	ready, err := w.StdoutPipe()
	if err == nil {
		w.news, err = w.StdinPipe()
	}
	if err == nil {
		err = w.Start()
	}
	if err == nil {
		if _, err = ready.Read(make([]byte, 1)); err != nil {
			w.dismiss()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start the process that watches the command: %w", err)
	}
	return w, nil
}

func (w *watchdog) tell(id identity) { fmt.Fprintln(w.news, id.pid, id.started) }

func (w *watchdog) dismiss() {
	_ = w.Process.Kill() // it may have gone with its group
	_ = w.Wait()
}

// watchOver is the watchdog's work.
func watchOver(words []string) error {
	limit, err := time.ParseDuration(strings.Join(words, " "))
	if err != nil || unix.Getpgrp() != os.Getpid() {
		return errors.New("the watchdog has to have a time limit, and to lead its process group")
	}
	signal.Ignore() // those that are sent to the group are for the command
	fmt.Println()
	t := &tree{group: os.Getpid(), known: follow(limit)}
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(censusInterval) {
		all, _ := listProcesses() // the group is ended even so
		if members := t.members(all, 0); !signalAll(members, unix.SIGKILL) {
			break
		}
	}
	return unix.Kill(-os.Getpid(), unix.SIGKILL)
}

// follow takes in the news until it ends, or until the time limit is well past, as it can be while the program is stopped.
func follow(limit time.Duration) map[identity]bool {
	news := make(chan identity)
	go func() {
		defer close(news)
		for id := (identity{}); ; news <- id {
			if _, err := fmt.Scanln(&id.pid, &id.started); err != nil {
				return
			}
		}
	}()
	var overdue <-chan time.Time
	if late := limit + 3*grace; limit > 0 && late > limit {
		overdue = time.After(late)
	}
	for known := map[identity]bool{}; ; {
		select {
		case id, open := <-news:
			if !open {
				return known
			}
			known[id] = true
		case <-overdue:
			return known
		}
	}
}

// signalAll reports whether there was anyone to signal.
func signalAll(members []process, sig syscall.Signal) bool {
	for _, member := range members {
		_ = unix.Kill(member.pid, sig) // it may have just ended
	}
	return len(members) > 0
}
