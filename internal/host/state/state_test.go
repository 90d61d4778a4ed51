package state_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

func TestManyHooksShareABoundedLog(t *testing.T) {
	const hooks, each, size = 16, 48, 8 << 10
	store := state.Store{Dir: t.TempDir() + "/new"}
	var running sync.WaitGroup
	for hook := range hooks {
		running.Go(func() {
			for range each {
				if err := store.Log(state.Entry{ID: strconv.Itoa(hook), Command: strings.Repeat("x", size)}, time.Now()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	lines := 0
	for _, path := range store.LogFiles() {
		data, err := os.ReadFile(path)
		if info, _ := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || len(data) > state.MaxLogSize*3/2 {
			t.Fatalf("%s: %d bytes, %v", path, len(data), err)
		}
		for line := range bytes.Lines(data) {
			if lines++; !json.Valid(line) {
				t.Fatalf("a line is torn: %.80s", line)
			}
		}
	}
	if lines != hooks*each {
		t.Errorf("%d lines of %d", lines, hooks*each)
	}
}

func TestOnlyOneHookGetsASingleUse(t *testing.T) {
	store := state.Store{Dir: t.TempDir()}
	if err := store.Grant("a", time.Now().Add(time.Hour), true); err != nil {
		t.Fatal(err)
	}
	var uses atomic.Int32
	var running sync.WaitGroup
	for range 16 {
		running.Go(func() {
			if store.UseGrant("a", time.Now()) {
				uses.Add(1)
			}
		})
	}
	if running.Wait(); uses.Load() != 1 {
		t.Errorf("it was used %d times", uses.Load())
	}
}

// testdata/v1 is a store in format 1, which every release has to read.
func TestFormatOne(t *testing.T) {
	store := state.Store{Dir: t.TempDir()}
	if err := os.CopyFS(store.Dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	entry, err := store.Find("0A1B2C3D")
	if err != nil || entry.Command != "sudo ls" || !store.UseGrant(entry.Digest, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)) {
		t.Errorf("got %+v, %v", entry, err)
	}
	if !trusts(store, []byte("version = 1\n")) || trusts(store, nil) {
		t.Error("the trust does not go by the content")
	}
	memory, err := store.Recall("one")
	if err != nil || len(memory.Tainted) != 1 || memory.Tainted["/tmp/a.sh"].Origin != effect.FromNetwork || !memory.Made["/tmp/b"] {
		t.Errorf("got %+v", memory)
	}
}

func trusts(store state.Store, content []byte) bool {
	still, _ := store.Trusts("/nowhere/.bashrisk.toml", content)
	return still
}

func TestRecordsOfTheFirstReleaseGainWhatTheyLack(t *testing.T) {
	store, now := state.Store{Dir: t.TempDir()}, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	if err := os.CopyFS(store.Dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	if !trusts(store, []byte("version = 1\n")) || !trusts(store, []byte("# ours\nversion = 1\n")) {
		t.Error("a comment has ended the trust")
	}
	grants, err := store.Grants(now)
	if err != nil || len(grants) != 1 || grants[0].ID() != "0a1b2c3d" || grants[0].Command != "sudo ls" ||
		grants[0].Folder != "/home/dev/project" {
		t.Fatalf("got %+v, %v", grants, err)
	}
	if err := os.Remove(store.LogFiles()[1]); err != nil {
		t.Fatal(err)
	}
	if grants, _ := store.Grants(now); len(grants) != 1 {
		t.Errorf("without the log: %+v", grants)
	}
	if grants, _ := store.Grants(now.AddDate(1, 0, 0)); len(grants) != 0 {
		t.Errorf("after its end: %+v", grants)
	}
}

func TestAPauseEndsByItself(t *testing.T) {
	store, start := state.Store{Dir: t.TempDir()}, time.Now()
	for _, c := range []struct {
		lasts, after time.Duration
		want         bool
	}{
		{time.Minute, time.Second, true}, {time.Minute, time.Minute, false}, {time.Minute, -time.Hour, false},
		{state.LongestPause + time.Second, time.Second, false},
	} {
		if err := store.Pause(start, c.lasts); err != nil {
			t.Fatal(err)
		}
		if _, got := store.PausedUntil(start.Add(c.after)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
