//go:build !linux

package confine

import (
	"fmt"
	"runtime"
	"syscall"
)

// Supported says why this system can confine nothing.
func Supported() error {
	return fmt.Errorf("that takes the sandbox of Linux or of macOS, and %s has neither", runtime.GOOS)
}

// Keep does nothing here.
func Keep() {}

// A Keeper only refuses here.
type Keeper struct{}

// Start starts nothing here.
func Start([]string) *Keeper { return &Keeper{} }

// Run refuses.
func (*Keeper) Run(*Plan) (Outcome, error) { return Outcome{}, Supported() }

// Try refuses.
func (*Keeper) Try(*Plan) (Means, error) { return Means{}, Supported() }

// Close does nothing here.
func (*Keeper) Close() {}

// Die does nothing here.
func Die(syscall.Signal) {}
