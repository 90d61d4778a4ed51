package permit

import (
	"path"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// asStored returns the kernel's one spelling of a path without links, of the many that case, accents and firmlinks allow.
// Grants are compared as text, so ~/.SSH would otherwise be no secret.
func asStored(actual string) string {
	if !path.IsAbs(actual) || actual == "/" || effect.Within(actual, "/dev") {
		return actual
	}
	if stored, found := kernelPath(actual); found {
		return stored
	}
	return path.Join(asStored(path.Dir(actual)), path.Base(actual))
}

func kernelPath(file string) (stored string, found bool) {
	var info unix.Stat_t
	if unix.Lstat(file, &info) != nil {
		return "", false
	}
	// Opening a pipe or a device has effects, and for a file with several names the kernel gives any.
	if kind := info.Mode & unix.S_IFMT; kind != unix.S_IFDIR && (kind != unix.S_IFREG || info.Nlink != 1) {
		return "", false
	}
	fd, err := unix.Open(file, unix.O_EVTONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	defer unix.Close(fd)
	buffer := new([unix.PathMax]byte)
	var pinner runtime.Pinner
	pinner.Pin(buffer)
	defer pinner.Unpin()
	_, err = unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(buffer))))
	return unix.ByteSliceToString(buffer[:]), err == nil
}
