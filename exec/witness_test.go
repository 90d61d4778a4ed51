package exec

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

func TestTheTraceAgreesWithTheDisk(t *testing.T) {
	observed := run(t, corpus.Case{Command: `sed -i s/a/b/ README.md; touch -c -d yesterday Makefile; mv docs manual; chmod 644 notes.txt
		python3 -c 'import os; os.ftruncate(os.open("package.json", os.O_WRONLY | os.O_APPEND), 1)'
		exec 3<> data/names.txt; t=$(mktemp); rm "$t"; cp -a src /tmp/src; git stash -q; git stash pop -q; git commit -qam x`})
	if e := observed.Evidence; !e.Witnessed || len(e.Disputes) > 0 || e.Noise[evidence.Step] == 0 || e.Noise[evidence.OwnRead] == 0 {
		t.Errorf("witnessed: %v, disputes: %v, noise: %v", e.Witnessed, e.Disputes, e.Noise)
	}
	got := strings.Join(summary(observed), "; ") + ";"
	for _, want := range []string{"create Makefile;", "write package.json;", "read data/names.txt;"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
	for file, want := range map[string]evidence.How{
		"README.md": evidence.Changed, "docs/guide.md": evidence.Deleted, "manual/guide.md": evidence.Created, "notes.txt": evidence.Touched,
	} {
		if got := observed.Evidence.Changes["/home/dev/project/"+file].How; got != want {
			t.Errorf("%s is %q, want %q", file, got, want)
		}
	}
}

func TestAChangeThatTheTracerMissesIsDisputed(t *testing.T) {
	// What the setup leaves running is not traced.
	observed := run(t, corpus.Case{
		Setup:   "(until [ -e /tmp/go ]; do sleep 0.02; done; rm /etc/shop/shop.conf) &",
		Command: "touch /tmp/go; while [ -e /etc/shop/shop.conf ]; do :; done",
	})
	if got := fmt.Sprint(observed.Evidence.Disputes); got != "[the disk has /etc/shop/shop.conf deleted, and the trace does not]" {
		t.Errorf("got %s", got)
	}
}

func TestObservedLosses(t *testing.T) {
	var lost []string
	for _, e := range run(t, corpus.Case{Command: "mv src old; rm -r old; cp notes.txt kept; rm notes.txt; echo > new; rm new"}).Effects {
		if e.Kind != effect.Delete {
			continue
		}
		losses, _ := e.Stake.Losses(func(loss effect.Loss) bool { return loss.Standing == effect.OnlyCopy })
		for _, loss := range losses {
			lost = append(lost, fmt.Sprint(loss.Name, " ", loss.Work == effect.EditedFile, " ", loss.WithFolder))
		}
	}
	if got := strings.Join(lost, "; "); got != "src/main.py true true" {
		t.Errorf("got %s", got)
	}
}

func TestAPreviewShowsTheSetupAndIsKept(t *testing.T) {
	cached := *sandbox(t)
	cached.cache.Path = t.TempDir()
	c := &corpus.Case{Setup: "mktemp -u > /srv/made", Command: "rm /srv/made"}
	read := func(name string) (text string, looks int) {
		t.Helper()
		var failure error
		err := session.PreviewerOf(cached.Sessions()).Preview(t.Context(), c, func(sight session.Sight) {
			content, err := fs.ReadFile(sight.Disk, name)
			text, failure, looks = string(content), err, looks+1
		})
		if err := errors.Join(err, failure); err != nil {
			t.Fatal(err)
		}
		return text, looks
	}
	first, _ := read("srv/made")
	if again, looks := read("srv/made"); again != first || looks != 1 || !strings.HasPrefix(first, "/tmp/tmp.") {
		t.Errorf("got %q, and then %q in %d looks", first, again, looks)
	}
	if text, looks := read("srv/www/index.html"); looks != 2 || !strings.Contains(text, "Shop") {
		t.Errorf("a new question got %q in %d looks", text, looks)
	}
}
