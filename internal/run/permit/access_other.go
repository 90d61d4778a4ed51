//go:build !unix

package permit

import "github.com/bashrisk/bashrisk/internal/run/confine"

func mayAccess(file string, _ confine.Access) bool { return exists(file) }
