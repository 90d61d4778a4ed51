package main

import (
	"errors"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/cli"
)

// followStarter calls stop once the bashrisk that has handed over is gone, since one that is killed cannot say so.
func followStarter(stop func()) {
	pid, err := strconv.Atoi(os.Getenv(cli.StarterVariable))
	if err != nil {
		return
	}
	_ = os.Unsetenv(cli.StarterVariable) // it is not true of what this program starts
	starter, err := os.FindProcess(pid)
	if err != nil {
		return
	}
	// A new parent shows the end of one that nobody has waited for, and the signal that of one with a launcher in between.
	parent := os.Getppid()
	go func() {
		for os.Getppid() == parent && !errors.Is(starter.Signal(syscall.Signal(0)), os.ErrProcessDone) {
			time.Sleep(200 * time.Millisecond)
		}
		stop()
	}()
}
