package undo

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// FuzzStore puts any text in the place of one of the store's files.
func FuzzStore(f *testing.F) {
	const start = `{"version":1,"id":"3fa9c01e","time":"2026-01-02T03:04:05Z","workspace":"/a","command":"rm b",`
	hash := strings.Repeat("ab", 32)
	f.Add(uint8(0), start+`"files":[{"path":"/a/b","mode":420,"size":1,"hash":"`+hash+`","before":{"size":1,"inode":2}}]}`)
	f.Add(uint8(0), start+`"settled":true,"files":[{"path":"\"/a/\\xff\"","mode":134218239,"link":"c","changed":true}]}`)
	f.Add(uint8(0), start+`"folders":[{"path":"/a"}],"repositories":[{"root":"/a","pack":"`+hash+`",
		"staged":[{"path":"b"}],"refs":[{"name":"refs/heads/c"}],"stashes":[{"name":"d"}]}]}`)
	f.Add(uint8(0), start+`"files":[{"path":"\"","size":-1,"hash":"../.."}]}`)
	f.Add(uint8(0), `{"version":2,"files":"other"}`)
	f.Add(uint8(0), start)
	for part := range uint8(3) {
		f.Add(part+1, "first")
		f.Add(part+1, "\n../.. a call some\n0123 4567 call all")
	}
	f.Fuzz(func(t *testing.T, part uint8, text string) {
		if part%4 == 0 {
			checkRecord(t, text)
		} else {
			checkRestoring(t, []string{"object", "recent", "usage"}[part%4-1], text)
		}
	})
}

// checkRestoring demands that a file comes back as it was, or else stays as it is and is reported.
func checkRestoring(t *testing.T, part, text string) {
	t.Helper()
	store, file := Store{Dir: t.TempDir()}, filepath.Join(t.TempDir(), "notes")
	err := os.WriteFile(file, []byte("first"), 0o600)
	save, findErr := store.Find(store.Save(t.Context(), Occasion{Call: "call"}, &Plan{Files: []string{file}}).ID)
	damaged := store.path(part)
	if part == "object" {
		damaged = store.objectPath(save.Files[0].Hash)
	}
	err = errors.Join(err, findErr, os.WriteFile(damaged, []byte(text), 0o600), os.WriteFile(file, []byte("second"), 0o600),
		store.Settle(t.Context(), "call"), store.trim(DefaultSize, true))
	saves, listErr := store.List("")
	report, restoreErr := store.Restore(t.Context(), Newest(t.Context(), saves, Choice{}), Occasion{})
	now, readErr := os.ReadFile(file)
	want, failures := "first", 0
	if part == "object" && text != want {
		want, failures = "second", 1
	}
	if err = errors.Join(err, listErr, restoreErr, readErr); err != nil || string(now) != want || len(report.Failures) != failures {
		t.Fatalf("got %q, %+v, %v", now, report, err)
	}
}

// checkRecord reads, lists and trims a record. It restores nothing, since the paths are anywhere.
func checkRecord(t *testing.T, text string) {
	t.Helper()
	store := Store{Dir: t.TempDir(), MaxAge: 200 * 365 * 24 * time.Hour}
	path := store.recordPath(placeOf("/a"), "3fa9c01e")
	if err := store.writeWhole(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
	save, readErr := readRecord(path)
	if readErr == nil {
		for hash := range save.objects() {
			if !effect.Within(store.objectPath(hash), store.path("objects")) {
				t.Fatalf("the object %q lies outside the store", hash)
			}
		}
		if filepath.Dir(store.recordPath("a", save.ID)) != filepath.Dir(path) {
			t.Fatalf("%q would be written outside the store", save.ID)
		}
		first, err := json.Marshal(save)
		var again Save
		if err == nil && json.Unmarshal(first, &again) != nil {
			t.Fatalf("cannot read back %s", first)
		} else if second, _ := json.Marshal(&again); err == nil && string(first) != string(second) {
			t.Fatalf("%s was read back as %s", first, second)
		}
	}
	saves, err := store.List("/a")
	if (err == nil) != (readErr == nil) {
		t.Fatalf("listing gives %v, and reading %v", err, readErr)
	}
	WriteList(io.Discard, saves, effect.Layout{})
	Listing(saves)
	if err := store.trim(DefaultSize, true); err != nil {
		t.Fatal(err)
	}
	var header struct{ Version int }
	if _, err := os.Stat(path); err != nil && json.Unmarshal([]byte(text), &header) == nil && header.Version > formatVersion {
		t.Fatalf("%s of a newer version was removed", filepath.Base(path))
	}
}
