package hook

import (
	"fmt"
	"time"
)

// within turns a panic, or work that does not end in time, into an error.
func within(limit time.Duration, work func() error) error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("internal error: %v", cause)
			}
		}()
		growStack(false)
		done <- work()
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(limit):
		return fmt.Errorf("the input or the disk did not answer within %v", limit)
	}
}

// growStack has a large frame that it never fills, so the stack grows once, while it is shallow.
// Growing deep in the analysis would page in the frame tables of every function on the way.
//
//go:noinline
func growStack(fill bool) {
	if fill {
		var room [20 << 10]byte
		use(room[:])
	}
}

//go:noinline
func use([]byte) {}
