package config

import (
	"encoding"
	"testing"
	"time"
)

func checkLimits[T ~int64, P interface {
	*T
	encoding.TextUnmarshaler
}](t *testing.T, wanted map[string]T) {
	t.Helper()
	for text, want := range wanted {
		var got T
		if err := P(&got).UnmarshalText([]byte(text)); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
		}
	}
}

// A limit of 0 stands for an error.
func TestLimits(t *testing.T) {
	checkLimits(t, map[string]Size{
		"500M": 500 << 20, "1.5 GiB": 3 << 29, "4gb": 4 << 30, "64k": 64 << 10, "None": NoLimit,
		"": 0, "512": 0, "0M": 0, "-1G": 0, "nanG": 0, "1e30T": 0, "4 gigs": 0,
	})
	checkLimits(t, map[string]Duration{
		"90": Duration(90 * time.Second), "1h30m": Duration(90 * time.Minute), "0.5s": Duration(time.Second / 2), "none": NoLimit,
		"": 0, "0": 0, "-1s": 0, "soon": 0,
	})
	checkLimits(t, map[string]Count{"64": 64, "none": NoLimit, "0": 0, "1.5": 0, "99999999999": 0})
}

func TestASizeIsPrintedInItsLargestUnit(t *testing.T) {
	for size, want := range map[Size]string{64 << 10: "64K", 500 << 20: "500M", 3 << 29: "1.5G"} {
		if got := size.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
