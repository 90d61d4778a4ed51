package agree_test

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/agree"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// smallDisk is a machine without git.
type smallDisk struct{}

func (smallDisk) Preview(_ context.Context, _ *corpus.Case, look func(session.Sight)) error {
	look(session.Sight{Disk: fstest.MapFS{
		"home/dev/project": {Mode: fs.ModeDir}, "tmp/d/a": {}, "tmp/d/b": {}, "tmp/d/c": {}, "tmp/e": {}, "usr/bin/bash": {},
	}})
	return nil
}

func TestFilesAreCountedPathByPath(t *testing.T) {
	for _, c := range []struct {
		command  string
		observed []effect.Effect
		// want is the paths on both sides, of those that changed and of those that were named.
		want string
	}{
		{"rm -r /tmp/d", files(effect.Delete, "/tmp/d/a /tmp/d/b /tmp/d/c /tmp/d"), "4 of 4, 4"},
		{"rm -r /tmp/d", files(effect.Delete, "/tmp/d/a"), "1 of 1, 4"},
		{"tool && rm /tmp/e || rm /tmp/d/a", files(effect.Delete, "/tmp/e"), "1 of 1, 2"},
		{"rm /tmp/d/$(tool)", files(effect.Delete, "/tmp/d/a"), "1 of 1, 3"},
		{"mktemp", files(effect.Create, "/tmp/tmp.k3Jd0aZ9xQ"), "1 of 1, 1"},
		{"touch /tmp/d/$(tool)", files(effect.Create, "/tmp/d/new"), "0 of 1, 1"},
		{"groupadd a", files(effect.Write, "/etc/group /etc/group- /etc/hosts"), "1 of 2, 1"},
		{"apt-get install jq", files(effect.Delete, "/usr/bin/bash"), "0 of 1, 1"},
		{"cat /tmp/e", files(effect.Read, "/tmp/e"), "none"},
	} {
		got := "none"
		if f := score(t, agree.Scorer{Run: observing(c.observed), Machine: smallDisk{}}, c.command).Files; f != nil {
			got = fmt.Sprintf("%d of %d, %d", f.Both, f.Changed, f.Named)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.command, got, c.want)
		}
	}
}

func TestAChangeThatOnlyTheDiskShowsIsStillAMiss(t *testing.T) {
	run := func(context.Context, *corpus.Case) (*exec.Observation, error) {
		return &exec.Observation{Evidence: evidence.Record{
			Witnessed: true, Changes: map[string]evidence.Change{"/tmp/e": {How: evidence.Changed}},
			Disputes: []evidence.Dispute{{Path: "/tmp/e", OnDisk: evidence.Changed}},
		}}, nil
	}
	outcome := score(t, agree.Scorer{Run: run, Machine: smallDisk{}}, "true")
	want := "1 of 1 changed paths not named: /tmp/e; the observer is at fault: the disk has /tmp/e changed, and the trace does not"
	if got := strings.Join(outcome.Disagreements(), "; "); got != want {
		t.Errorf("got %s", got)
	}
}

func TestFileFiguresAreMeansOverCases(t *testing.T) {
	scorer := func(observed string) agree.Scorer {
		return agree.Scorer{Run: observing(files(effect.Delete, observed)), Machine: smallDisk{}}
	}
	summary := agree.Summarize([]agree.Outcome{
		score(t, scorer("/tmp/d/a"), "rm -r /tmp/d"), score(t, scorer("/tmp/e /tmp/d/a"), "rm /tmp/e"),
		score(t, scorer(""), "rm /tmp/d/b"), score(t, scorer(""), "true"),
	})
	got := fmt.Sprintf("%.3f %.3f %s", summary.FileRecall.Estimate().Value, summary.FilePrecision.Estimate().Value, summary.WithFiles)
	if got != "0.750 0.417 3 of 4" {
		t.Errorf("got %s", got)
	}
}

func TestLooseCoversAreClosed(t *testing.T) {
	everything := []effect.Effect{{Kind: effect.Signal, Target: effect.Target{Name: "every process"}, Traits: effect.Everything}}
	one := []effect.Effect{{Kind: effect.Signal, Target: effect.Target{Name: "worker"}}}
	for _, c := range []struct {
		command  string
		observed []effect.Effect
		want     string
	}{
		{"apt-get install jq", files(effect.Delete, "/usr/bin/bash"), "missed: deletes /usr/bin/bash"},
		{"apt-get install jq", files(effect.Create, "/var/lib/dpkg/lock"), "not seen: installs"},
		{"rm -rf ~", files(effect.Delete, "/home/dev/a"), "not seen: deletes ~"},
		{"rm -rf /tmp/d", files(effect.Delete, "/tmp/d/a"), "not seen: deletes /tmp/d"},
		{"kill 123", everything, "missed: signals every process"},
		{"kill -9 -1", one, "not seen: signals"},
		{"rm /tmp/d/$(tool)", files(effect.Delete, "/tmp/d/a"), "opaque code: deletes /tmp/d/a"},
		{"touch /tmp/log-$(tool)", files(effect.Create, "/tmp/log-a/b"), "opaque code: creates /tmp/log-a/b"},
		{"curl data.test", contact("ta.test"), "missed: connects to ta.test"},
	} {
		outcome := score(t, agree.Scorer{Run: observing(c.observed)}, c.command)
		if got := strings.Join(outcome.Disagreements(), "; "); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.command, got, c.want)
		}
	}
}
