package varname_test

import (
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/base/varname"
)

func TestIsByte(t *testing.T) {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	for b := range 256 {
		if got, want := varname.IsByte(byte(b)), strings.IndexByte(allowed, byte(b)) >= 0; got != want {
			t.Errorf("%#x: got %v", b, got)
		}
	}
}

func TestLeading(t *testing.T) {
	for given, want := range map[[2]string]string{
		{"", ""}: "", {"OUT_2/x", ""}: "OUT_2", {"a.b-c)", ""}: "a", {"a.b-c)", ".-"}: "a.b-c", {"$a", ""}: "", {"é", ""}: "",
	} {
		if got := varname.Leading(given[0], given[1]); got != want {
			t.Errorf("%q: got %q, want %q", given, got, want)
		}
	}
}
