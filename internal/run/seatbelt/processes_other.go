//go:build unix && !darwin

package seatbelt

import (
	"os"
	"strconv"
	"strings"
)

// listProcesses reads /proc, so that the rest can be tested on Linux.
func listProcesses() ([]process, error) {
	entries, err := os.ReadDir("/proc")
	var all []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		const state, parent, group, started = 0, 1, 2, 19
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // it may have just ended
		_, rest, _ := strings.Cut(string(stat), "(")
		end := max(0, strings.LastIndexByte(rest, ')'))
		fields := strings.Fields(strings.TrimPrefix(rest[end:], ")"))
		if len(fields) <= started || fields[state] == "Z" {
			continue
		}
		number := func(field int) int {
			n, _ := strconv.Atoi(fields[field])
			return n
		}
		all = append(all, process{identity{pid, int64(number(started))}, number(parent), number(group), rest[:end]})
	}
	return all, err
}
