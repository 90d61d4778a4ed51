//go:build unix

package state

import (
	"os"
	"syscall"
)

// tryLock takes a file for this process until it is closed, unless another has it.
func tryLock(file *os.File) bool {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

func tryTurn(file *os.File) bool { return tryLock(file) }
