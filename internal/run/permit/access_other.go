//go:build !unix

package permit

import (
	"os"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

func mayAccess(file string, _ confine.Access) bool { return exists(file) }

func openFolder(dir string) (*os.File, error) { return os.Open(dir) }

func isSealed(dir string) bool { return !exists(dir) }
