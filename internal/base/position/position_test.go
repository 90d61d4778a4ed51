package position_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/base/position"
)

func TestLineStarts(t *testing.T) {
	for text, want := range map[string][]int{"": {}, "a": {0}, "a\n": {0}, "a\r\n\nb": {0, 3, 4}} {
		if got := position.LineStarts(text, "\n"); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestColumn(t *testing.T) {
	for before, want := range map[string]int{"": 1, "\uFEFFab": 3, "é世": 3, strings.Repeat("a", 5000): 5001} {
		if got := position.Column(before); got != want {
			t.Errorf("%.10q: got %d, want %d", before, got, want)
		}
	}
}
