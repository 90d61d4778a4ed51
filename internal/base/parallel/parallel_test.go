package parallel

import (
	"slices"
	"testing"
)

func TestForCallsEachIndexOnce(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		calls := make([]int, count)
		For(count, func(i int) { calls[i]++ })
		if !slices.Equal(calls, slices.Repeat([]int{1}, count)) {
			t.Errorf("of %d: got %v", count, calls)
		}
	}
}
