package snapshot

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"testing"
	"testing/fstest"
)

func file(content string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(content), Mode: 0o644} }

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
}

func take(t *testing.T, disk fs.FS) Snapshot {
	t.Helper()
	taken, err := Take(disk, nil, "/")
	if err != nil {
		t.Fatal(err)
	}
	return taken
}

func TestTakeRecordsLinksAndDoesNotFollowThem(t *testing.T) {
	disk := fstest.MapFS{
		"p": {Mode: fs.ModeDir | 0o700}, "p/a": file("one"), "p/out": link("../q"), "p/skipped/b": file("two"), "q/c": file("x"),
	}
	got, err := Take(disk, func(path string) bool { return path == "/p/skipped" }, "/p", "/missing")
	want := Snapshot{
		"/p":     {Mode: fs.ModeDir | 0o700},
		"/p/a":   {Mode: 0o644, Size: 3, Hash: sha256.Sum256([]byte("one"))},
		"/p/out": {Mode: fs.ModeSymlink, Target: "../q"},
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

type lockedFiles struct{ fstest.MapFS }

func (lockedFiles) Open(string) (fs.File, error) { return nil, fs.ErrPermission }

func TestAFailedLookIsAnError(t *testing.T) {
	if got, err := Take(lockedFiles{fstest.MapFS{"p/a": file("one")}}, nil, "/p"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestDiff(t *testing.T) {
	private := &fstest.MapFile{Data: []byte("1"), Mode: 0o600}
	for want, disks := range map[string][2]fstest.MapFS{
		`[]`: {{"a": file("1")}, {"a": file("1")}},
		`[changed "/a" deleted "/b" created "/c"]`: {{"a": file("1"), "b": file("2")}, {"a": file("3"), "c": file("4")}},
		`[changed "/a" changed "/b" changed "/c"]`: {
			{"a": file("1"), "b": link("x"), "c": file("y")}, {"a": private, "b": link("z"), "c": link("y")},
		},
		`[created "/copy"]`:                                  {{"a": file("1")}, {"a": file("1"), "copy": file("1")}},
		`[moved "/a" to "/b" created "/c"]`:                  {{"a": file("1")}, {"b": private, "c": file("1")}},
		`[moved "/a" to "/over"]`:                            {{"a": file("1"), "over": file("2")}, {"over": file("1")}},
		`[deleted "/a" changed "/twin"]`:                     {{"a": file("1"), "twin": file("1")}, {"twin": private}},
		`[deleted "/empty" created "/unrelated"]`:            {{"empty": file("")}, {"unrelated": file("")}},
		`[deleted "/d" created "/e" moved "/d/l" to "/e/l"]`: {{"d/l": link("x")}, {"e/l": link("x")}},
		`[moved "/d/z" to "/a" moved "/d/b" to "/b" deleted "/d"]`: {
			{"d/b": file("1"), "d/z": file("1")}, {"a": file("1"), "b": file("1")},
		},
	} {
		before, after := take(t, disks[0]), take(t, disks[1])
		changes := Diff(before, after)
		if got := fmt.Sprint(changes); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for _, c := range changes {
			if !holds(before, c.Path, c.Before) || !holds(after, c.Path, c.After) {
				t.Errorf("%s: got %v and %v", c, c.Before, c.After)
			}
		}
	}
}

func holds(taken Snapshot, path string, want *Entry) bool {
	entry, exists := taken[path]
	return exists == (want != nil) && (!exists || entry == *want)
}
