package decode

import (
	"errors"
	"strings"
	"testing"
)

func TestNestingIsCountedPastStringsAndComments(t *testing.T) {
	for _, level := range []string{"[", `["]",`, `["\"]",`, `["\\",`, "[/*]*/", "[/*/]*/", "[//]\n", `[/*"*/`} {
		for depth, isRefused := range map[int]bool{maxDepth: false, maxDepth + 1: true} {
			_, err := ParseJSONC([]byte(strings.Repeat(level, depth) + strings.Repeat("]", depth)))
			if (err != nil) != isRefused || isRefused && !strings.Contains(err.Error(), "nested") {
				t.Errorf("%d times %q: got %v", depth, level, err)
			}
		}
	}
}

func TestTooManyValuesAreRefused(t *testing.T) {
	list := "[" + strings.Repeat("0,", maxValues) + "0]"
	for _, err := range []error{
		JSON([]byte(list), new(any)), TOML([]byte("a = "+list), new(any)),
		JSONC([]byte("["+strings.Repeat("0,", maxValuesWithComments)+"0]"), new(any)),
		TOML([]byte(strings.Repeat("a.", maxValues/2)+"a = 0"), new(any)),
	} {
		if !errors.Is(err, ErrTooMany) {
			t.Errorf("got %v", err)
		}
	}
}
