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

func TestAnyIn(t *testing.T) {
	for text, want := range map[string]bool{"BUILD_CMD": true, "CFLAGS": true, "cmd": false, "CM D": false, " ": false, "": false} {
		if got := wordlist.AnyIn("CMD FLAG", text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestHasWordOf(t *testing.T) {
	for name, want := range map[string]bool{
		".env": true, "App_CONF.sh": true, "env2": true, "environment": false, "reconf": false, "": false,
	} {
		if got := wordlist.HasWordOf("env conf", name); got != want {
			t.Errorf("%q: got %v", name, got)
		}
	}
}
