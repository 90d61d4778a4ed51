// Package measuretest holds what the measures that are run as tests share: the sandbox, and the flags that choose cases.
package measuretest

import (
	"flag"
	"os"
	osexec "os/exec"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// Host opens the sandbox for one test. It skips without an engine or its image, unless BASHRISK_DOCKER=required, as in CI.
func Host(t *testing.T) session.Host {
	t.Helper()
	return HostWithLimit(t, exec.DefaultTimeout)
}

// HostWithLimit is Host with a time limit for each command.
func HostWithLimit(t *testing.T, limit time.Duration) session.Host {
	t.Helper()
	if os.Getenv("BASHRISK_DOCKER") != "required" {
		if images, _ := osexec.Command("docker", "images", "--quiet", "bashrisk-machine").Output(); len(images) == 0 {
			t.Skip("not tested in Docker: no engine has the sandbox's image; set BASHRISK_DOCKER=required to build it")
		}
	}
	sandbox, err := exec.Open(t.Context(), exec.Options{Progress: os.Stderr, Timeout: limit})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { sandbox.Close() })
	return sandbox.Sessions()
}

// A Sample is the generated cases that the flags choose.
type Sample struct {
	Seed               uint64
	first, count, only int
	brief              bool
}

// Flags defines -cases, with a default, and -from, -seed, -case and -brief.
func Flags(count int) *Sample {
	s := new(Sample)
	flag.IntVar(&s.count, "cases", count, "how many cases to draw")
	flag.IntVar(&s.first, "from", 0, "the number of the first case, to take a long run in parts")
	flag.Uint64Var(&s.Seed, "seed", 1, "the seed of the cases")
	flag.IntVar(&s.only, "case", -1, "run only the case of this number, and show it in full")
	flag.BoolVar(&s.brief, "brief", false, "show a case without its setup and output")
	return s
}

// Range returns the number of the first case, and how many there are.
func (s *Sample) Range() (first, count int) {
	if s.only >= 0 {
		return s.only, 1
	}
	return s.first, s.count
}

// WantsDetails reports whether a case is shown with its setup and output.
func (s *Sample) WantsDetails() bool { return testing.Verbose() && !s.brief }
