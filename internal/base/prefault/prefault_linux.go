package prefault

import (
	"syscall"
	"unsafe"
)

const (
	populateWrite = 23 // MADV_POPULATE_WRITE, from Linux 5.14
	// size is about what the libraries' initialisers and one call of the hook use.
	size = 512 << 10
)

// probe lies where the heap goes on, since it is too large for any span that is in use.
var probe *[5 << 10]byte

// The advice changes no byte, so it is harmless where it is refused or the heap is laid out otherwise.
func init() {
	probe = new([5 << 10]byte)
	start := uintptr(unsafe.Pointer(probe)) &^ uintptr(syscall.Getpagesize()-1)
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, size, populateWrite)
}
