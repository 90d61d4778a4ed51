package lsp

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func TestPositionsCountUTF16Units(t *testing.T) {
	for text, want := range map[string]protocol.Position{
		"X":        {},
		"é😀X":      {Character: 3},
		"a\n\nb X": {Line: 2, Character: 2},
		"a\r\nX":   {Line: 1},
		"a\rb\r X": {Line: 2, Character: 1},
	} {
		offset := strings.Index(text, "X")
		if got := positionOf(text[:offset]); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
		if got := offsetOf(text, want); got != offset {
			t.Errorf("%q: got the offset %d, want %d", text, got, offset)
		}
	}
}

func TestAColumnPastItsLineIsTheLinesEnd(t *testing.T) {
	if got := offsetOf("ab\r\ncd", protocol.Position{Character: 9}); got != len("ab") {
		t.Errorf("got %d", got)
	}
}
