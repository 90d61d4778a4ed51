package wordlist_test

import (
	"testing"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func TestDistance(t *testing.T) {
	for pair, want := range map[[2]string]int{
		{"", ""}: 0, {"", "abc"}: 3, {"lint", "lint"}: 0, {"lnit", "lint"}: 1, {"lit", "lint"}: 1, {"kitten", "sitting"}: 3,
	} {
		if there, back := wordlist.Distance(pair[0], pair[1]), wordlist.Distance(pair[1], pair[0]); there != want || back != want {
			t.Errorf("%q: got %d and %d, want %d", pair, there, back, want)
		}
	}
}

func TestTheFirstOfTheNearestWins(t *testing.T) {
	if got := wordlist.Nearest("hok", []string{"check", "hook", "hop"}); got != "hook" {
		t.Errorf("got %q", got)
	}
}
