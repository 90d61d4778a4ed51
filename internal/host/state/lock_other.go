//go:build !unix

package state

import "os"

// tryLock closes the file, since Windows renames none that is open: whoever can rename it has it alone.
func tryLock(file *os.File) bool { return file.Close() == nil }

// tryTurn keeps no process out, so only entries that run one after the other see each other's receipts.
func tryTurn(*os.File) bool { return true }
