//go:build unix

package seatbelt

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// entryWord is the first argument of the entry. A pipe's number, the program and the command follow it, except in a trial.
// Without an entry, a failure of sandbox-exec could not be told from the command's exit status.
const entryWord = "run-entry"

// entered is what the entry writes to the pipe. If the program will not start, the error's number follows.
const entered = "+"

// macOS takes the dynamic loader's variables from any program of the system, so they pass sandbox-exec under another name.
const (
	loaderPrefix = "DYLD_"
	disguise     = "BASHRISK_KEPT_"
)

var errNotEntered = errors.New("sandbox-exec has not taken up the profile")

func enter(words []string) error {
	const leastWords = 3
	if len(words) < leastWords {
		return nil
	}
	fd, err := strconv.Atoi(words[0])
	if err != nil || fd <= unix.Stderr || !isInherited(fd) {
		return errors.New("the entry has to be started by bashrisk run")
	}
	program, argv, env := words[1], words[2:], renamed(os.Environ(), disguise+loaderPrefix, loaderPrefix)
	unix.CloseOnExec(fd)
	if _, err := unix.Write(fd, []byte(entered)); err != nil {
		return err
	}
	err = syscall.Exec(program, argv, env)
	if errors.Is(err, unix.ENOEXEC) { // a script without #!, which execvp also gives to the shell
		err = syscall.Exec("/bin/sh", append([]string{"sh", program}, argv[1:]...), env)
	}
	cause, _ := errors.AsType[syscall.Errno](err)
	_, err = unix.Write(fd, []byte(strconv.Itoa(int(cause))))
	return err
}

func renamed(env []string, from, to string) []string {
	all := make([]string, len(env))
	for i, entry := range env {
		if rest, found := strings.CutPrefix(entry, from); found {
			entry = to + rest
		}
		all[i] = entry
	}
	return all
}

// spawn starts the command in a process group. With an error, a process that it returns has still to be ended.
func (k *Keeper) spawn(p *profile, s *setting, group int) (pid int, err error) {
	from, to, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer from.Close()
	// Whatever the caller has left open, such as make's job server, keeps its number.
	files := []uintptr{0, 1, 2}
	for isInherited(len(files)) {
		files = append(files, uintptr(len(files)))
	}
	words := append(k.under(p, k.self, entryWord, strconv.Itoa(len(files)), s.Program), k.argv...)
	pid, err = syscall.ForkExec(words[0], words, &syscall.ProcAttr{
		Env: renamed(s.env, loaderPrefix, disguise+loaderPrefix), Files: append(files, to.Fd()),
		Sys: &syscall.SysProcAttr{Setpgid: true, Pgid: group},
	})
	if to.Close(); err != nil {
		return 0, fmt.Errorf("cannot start %s: %w", words[0], err)
	}
	said, _ := io.ReadAll(from) // what was not read is not a report
	number, isInside := strings.CutPrefix(string(said), entered)
	if !isInside {
		return pid, errNotEntered
	}
	if cause, err := strconv.Atoi(number); err == nil {
		return pid, &confine.StartError{Cause: syscall.Errno(cause)}
	}
	return pid, nil
}

func isInherited(fd int) bool {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	return err == nil && flags&unix.FD_CLOEXEC == 0
}
