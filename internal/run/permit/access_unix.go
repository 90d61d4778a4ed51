//go:build unix

package permit

import (
	"errors"
	"os"
	"path"

	"golang.org/x/sys/unix"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// mayAccess reports whether the user has an access to a file without confinement.
func mayAccess(file string, access confine.Access) bool {
	mode := uint32(unix.R_OK)
	if access == confine.Write {
		mode = unix.W_OK
	}
	return unix.Access(file, mode) == nil
}

// openFolder spares the calls with which os.Open offers a file to the poller.
func openFolder(dir string) (*os.File, error) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), dir), nil
}

// isSealed reports whether a folder is gone, or is one that the user can neither enter nor give another mode.
func isSealed(dir string) bool {
	var stat unix.Stat_t
	switch err := unix.Stat(dir, &stat); {
	case err == nil:
		return unix.Access(dir, unix.X_OK) != nil && int(stat.Uid) != os.Geteuid()
	case errors.Is(err, unix.EACCES):
		return dir != path.Dir(dir) && isSealed(path.Dir(dir))
	default:
		return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR)
	}
}
