package world

import (
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var names = []string{"/w/a", "/w/b", "/w/d", "/w/d/a", "/w/d/e", "/w/d/e/a", "/w/link", "/w/link/a", "/w/new", "/w/new/a"}

func someFiles() fstest.MapFS {
	return fstest.MapFS{"w/a": {}, "w/b": {}, "w/d/a": {}, "w/d/e/a": {}, "w/link": {Mode: fs.ModeSymlink, Data: []byte("d")}}
}

func over(disk fs.FS) *World {
	return New(&Base{Disk: disk, Layout: effect.Layout{Home: "/home/dev", Workspace: "/w"}}, false, func(int) {})
}

// changed returns a world after a few random changes that succeed.
func changed(w *World, random *rand.Rand) *World {
	operand := func() Operand { return Operand{Path: names[random.IntN(len(names))]} }
	for range random.IntN(4) {
		e := w.Edit(1+random.IntN(1000), false)
		switch random.IntN(5) {
		case 0:
			e.Remove(operand(), Removal{Files: true, Trees: true})
		case 1:
			e.Write(operand(), Replacing, false)
		case 2:
			e.MakeFolder(operand(), true)
		case 3:
			e.Transfer(Transfer{Verb: Move, Sources: []Operand{operand()}, Dests: []Operand{operand()}})
		default:
			e.Transfer(Transfer{Verb: Copy, Recursive: true, Sources: []Operand{operand()}, Dests: []Operand{operand()}})
		}
		if e.Status() != Fails {
			w = e.World()
		}
	}
	return w
}

func lookAtAll(w *World) (entries []Entry) {
	for _, name := range names {
		entries = append(entries, w.Look(name, false), w.Look(name, true))
	}
	return entries
}

func TestAJoinCoversBothSidesAndChangesNeither(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		start := changed(over(someFiles()), random)
		before := lookAtAll(start)
		a, b := changed(start, random), changed(start, random)
		joined, inA, inB := a.Join(b), lookAtAll(a), lookAtAll(b)
		for i, both := range lookAtAll(joined) {
			if wanted := inA[i].Kinds | inB[i].Kinds; wanted&^both.Kinds != 0 && !both.Stale && wanted != Anything { // as at a loop of links
				t.Fatalf("seed %d: %s may be %b, but the join says %b", seed, names[i/2], wanted, both.Kinds)
			}
		}
		if !slices.Equal(lookAtAll(joined.Join(b)), lookAtAll(joined)) {
			t.Fatalf("seed %d: joining a side again has added something", seed)
		}
		if !slices.Equal(lookAtAll(start), before) {
			t.Fatalf("seed %d: an earlier world has changed", seed)
		}
	}
}

// A lockedFS lets nobody into w/d.
type lockedFS struct{ fstest.MapFS }

func (l lockedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if name == "w/d" {
		return nil, fs.ErrPermission
	}
	return l.MapFS.ReadDir(name)
}

func (l lockedFS) Lstat(name string) (fs.FileInfo, error) {
	if strings.HasPrefix(name, "w/d/") {
		return nil, fs.ErrPermission
	}
	return l.MapFS.Lstat(name)
}

func TestAFailedLookIsUnknown(t *testing.T) {
	w := over(lockedFS{someFiles()})
	if got := w.Look("/w/d/a", false); got.Kinds != Anything {
		t.Errorf("a file in the folder is %b", got.Kinds)
	}
	if may, sure := w.IsEmpty("/w/d"); !may || sure {
		t.Errorf("the folder may be empty: %v, surely: %v", may, sure)
	}
	if _, sure, _ := w.Glob(Operand{Path: "/w/d/*"}); sure {
		t.Error("a glob in it is sure of its matches")
	}
	if err := w.Walk("/w", Walking{}, func(Found) bool { return true }); err == nil {
		t.Error("a walk past it has no error")
	}
}
