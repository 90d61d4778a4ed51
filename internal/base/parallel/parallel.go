// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do with each index below count, and returns when all calls have. They start in order.
func For(count int, do func(index int)) {
	var taken atomic.Int64
	var done sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) {
		done.Go(func() {
			for next := int(taken.Add(1)); next <= count; next = int(taken.Add(1)) {
				do(next - 1)
			}
		})
	}
	done.Wait()
}
