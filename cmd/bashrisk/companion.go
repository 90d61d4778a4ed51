package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/bashrisk/bashrisk/internal/base/cli"
)

// companionCommand hands a subcommand over. The Docker client and the language
// server live in programs of their own, since linking them would slow every start of this one.
func (a *app) companionCommand(name, companion, short string) cli.Command {
	return cli.Command{
		Name:  name,
		Short: short,
		Run:   func(args []string) error { return a.handOver(companion, append([]string{name}, args...)) },
	}
}

func (a *app) handOver(companion string, args []string) error {
	path, err := findCompanion(companion)
	if err != nil {
		return fmt.Errorf("%s needs %s beside bashrisk or on PATH; go install ./cmd/... installs it", args[0], companion)
	}
	child := exec.Command(path, args...)
	child.Stdin, child.Stdout, child.Stderr = a.stdin, os.Stdout, a.stderr
	child.Env = append(os.Environ(), cli.StarterVariable+"="+strconv.Itoa(os.Getpid()))
	// The companion has containers to remove, so it is told and waited for.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if err := child.Start(); err != nil {
		return err
	}
	go func() {
		for received := range signals {
			_ = child.Process.Signal(received) // it may have ended already
		}
	}()
	err = child.Wait()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	// A reader such as head has had enough, which is no error to report.
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() && status.Signal() == syscall.SIGPIPE {
		return exitCode(128 + int(syscall.SIGPIPE))
	}
	if exit.ExitCode() > 0 {
		return exitCode(exit.ExitCode())
	}
	return err
}

func findCompanion(companion string) (string, error) {
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), companion)); err == nil {
			return beside, nil
		}
	}
	return exec.LookPath(companion)
}
