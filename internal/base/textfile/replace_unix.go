//go:build unix

package textfile

import (
	"io/fs"
	"os"
	"syscall"
	"time"
)

func hasOtherNames(_ string, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}

func copyOwner(to *os.File, from fs.FileInfo) error {
	stat, ok := from.Sys().(*syscall.Stat_t)
	if !ok {
		return nil
	}
	return to.Chown(int(stat.Uid), int(stat.Gid))
}

// raise sends a signal to this program, so that its shell sees what ended it.
func raise(received os.Signal) {
	if number, ok := received.(syscall.Signal); ok && syscall.Kill(os.Getpid(), number) == nil {
		time.Sleep(time.Second) // another thread may be the one to take it
	}
}
