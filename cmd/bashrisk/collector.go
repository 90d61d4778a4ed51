package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

// The live heap is mostly small and nearly all garbage is short-lived, so the default
// pace would spend a third of the time collecting.
const (
	gcPercent   = 400
	memoryLimit = 256 << 20
)

func isPacedByUser() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

func paceCollector() {
	if !isPacedByUser() {
		debug.SetGCPercent(gcPercent)
		debug.SetMemoryLimit(memoryLimit)
	}
}

// followLiveHeap keeps the garbage from growing with the index of a large project, until the program ends.
func followLiveHeap() {
	const garbage, leastPercent = 64 << 20, 70
	if isPacedByUser() {
		return
	}
	// runtime/metrics would tell the live heap, but its tables are built at every start of the hook.
	var stats runtime.MemStats
	percent := uint64(gcPercent)
	for range time.Tick(100 * time.Millisecond) {
		runtime.ReadMemStats(&stats)
		live := stats.NextGC * 100 / (100 + percent)
		percent = min(max(100*garbage/(live+1), leastPercent), gcPercent)
		debug.SetGCPercent(int(percent))
	}
}
