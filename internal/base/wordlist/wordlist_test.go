package wordlist_test

import (
	"testing"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func TestHas(t *testing.T) {
	const list = "--force-all -f --force rm"
	for word, want := range map[string]bool{
		"--force-all": true, "-f": true, "--force": true, "rm": true,
		"": false, " ": false, "force": false, "--for": false, "-f --force": false, list: false,
	} {
		if got := wordlist.Has(list, word); got != want {
			t.Errorf("%q: got %v", word, got)
		}
	}
}
