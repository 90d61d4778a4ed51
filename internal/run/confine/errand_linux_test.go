package confine

import (
	"os"
	"testing"
)

func TestAnErrandOpensNoFolder(t *testing.T) {
	onEachSystem(t, func(w *world) {
		w.plan.Errands = []Errand{
			{Kind: Remove, Path: w.path("home/.ssh/key")}, {Kind: Make, Path: w.path("home/new")},
			{Move, w.path("home/notes"), w.path("home/moved")},
		}
		if !w.means.Supervision {
			w.expectRefusal("--write opens a whole folder")
			return
		}
		w.expect(false, "read", "../.ssh/key")
		w.expect(false, "write", "../other")
		w.expect(false, "sweep", "../tool/lib")
		w.expect(false, "rename", "../notes", "../new")
		w.expect(true, "rename", "../notes", "../moved")
		w.expect(false, "read", "../moved")
		w.expect(true, "write", "../new")
		w.expect(true, "sweep", "../.ssh/key")
		for file, there := range map[string]bool{".ssh/key": false, "notes": false, "moved": true, "new": true, "other": false} {
			if _, err := os.Lstat(w.path("home/" + file)); (err == nil) != there {
				w.Errorf("%s: got %v", file, err)
			}
		}
	})
}

func TestANewFolderIsNoWayAroundTheMounts(t *testing.T) {
	w := newWorld(t, systems["all means"])
	w.grant("home/project/a", Read, Protected)
	w.plan.Errands = []Errand{{Kind: Make, Path: w.path("home/new")}, {Kind: Make, Path: w.path("home/newer")}}
	w.expect(true, "climb", "../new", "../../tmp/a")
	w.expect(false, "climb", "../newer", "../project/a")
}
