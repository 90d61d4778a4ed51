//go:build unix

package permit

import (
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
