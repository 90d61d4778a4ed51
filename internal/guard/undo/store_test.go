package undo

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func commandsIn(t *testing.T, store Store, workspace string) string {
	t.Helper()
	saves, err := store.List(workspace)
	if err != nil {
		t.Fatal(err)
	}
	var commands []string
	for _, save := range slices.Backward(saves) {
		commands = append(commands, save.Command)
	}
	return strings.Join(commands, " ")
}

func TestPrecautionsGoFirst(t *testing.T) {
	store, dir := Store{Dir: t.TempDir(), MaxSize: 1 << 20}, t.TempDir()
	for _, step := range [][2]string{
		{"L1", "L1"}, {"p1", "L1 p1"}, {"L2", "L1 p1 L2"}, {"L3", "L1 p1 L2 L3"},
		{"L4", "L1 L2 L3 L4"}, {"p2", "L1 L2 L3 L4"}, {"L5", "L2 L3 L4 L5"},
	} {
		name, file := step[0], filepath.Join(dir, step[0])
		if err := os.WriteFile(file, []byte(strings.Repeat(name, 110_000)), 0o600); err != nil {
			t.Fatal(err)
		}
		plan := &Plan{Files: []string{file}}
		if name[0] == 'p' {
			plan = &Plan{Precautions: plan.Files}
		}
		outcome := store.Save(t.Context(), Occasion{Workspace: Name(dir), Command: name, Call: name}, plan)
		if got := commandsIn(t, store, dir); got != step[1] || outcome.Lost != nil || store.Settle(t.Context(), name) != nil {
			t.Fatalf("after %s: got %s, %+v", name, got, outcome)
		}
	}
}

// released returns a copy of a store that version 1 of the format has written, for the workspace /home/dev/shop.
func released(t *testing.T) Store {
	t.Helper()
	store := Store{Dir: t.TempDir(), MaxAge: 200 * 365 * 24 * time.Hour}
	if err := os.CopyFS(store.Dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	return store
}

func TestAStoreOfVersion1Opens(t *testing.T) {
	store := released(t)
	saves, err := store.List("/home/dev/shop")
	if err != nil || len(saves) != 1 {
		t.Fatal(saves, err)
	}
	save := saves[0]
	want := []string{"/home/dev/shop/caf\xe9.txt", "/home/dev/shop/cart.py", "/home/dev/shop/latest"}
	content, err := store.content(t.Context(), &save.Files[1], 100)
	if !slices.Equal(save.Paths(), want) || string(content) != "edited\n" || err != nil || save.Files[2].Link != "cart.py" ||
		!slices.Equal(save.refNames(), []string{"refs/heads/topic"}) || !save.hasChanged() || save.Conversation != "one" {
		t.Errorf("got %+v with %q, %v", save, content, err)
	}
}

func TestOldSavesGoAndNewerFormatsStay(t *testing.T) {
	store := released(t)
	store.MaxAge = time.Nanosecond
	if got := commandsIn(t, store, "/home/dev/shop"); got != "" {
		t.Errorf("got %s", got)
	}
	objects := func() int {
		if err := store.trim(DefaultSize, true); err != nil {
			t.Fatal(err)
		}
		found, _ := filepath.Glob(store.path("objects", "*", "*"))
		return len(found)
	}
	newer := store.recordPath(placeOf("/home/dev/shop"), "00000000")
	if err := os.WriteFile(newer, []byte(`{"version":2,"files":7}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := store.List("/home/dev/shop"); objects() == 0 || err == nil || !strings.Contains(err.Error(), "newer bashrisk") {
		t.Errorf("a newer record's objects are gone, or the error is %v", err)
	}
	if err := os.Remove(newer); err != nil || objects() > 0 {
		t.Errorf("objects are left; %v", err)
	}
}

func TestADamagedCopyReplacesNothing(t *testing.T) {
	store, file := Store{Dir: t.TempDir()}, filepath.Join(t.TempDir(), "notes")
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(file, "first")
	save, _ := store.Find(store.Save(t.Context(), Occasion{}, &Plan{Files: []string{file}}).ID)
	write(file, "second")
	write(store.objectPath(save.Files[0].Hash), "f1rst")
	report, err := store.Restore(t.Context(), Of(t.Context(), save, nil, Choice{}), Occasion{})
	if now, _ := os.ReadFile(file); err != nil || len(report.Failures) != 1 || string(now) != "second" {
		t.Errorf("got %q, %+v, %v", now, report, err)
	}
}

func TestADatabaseThatIsNotRestoredKeepsItsJournal(t *testing.T) {
	store, file := Store{Dir: t.TempDir()}, filepath.Join(t.TempDir(), "shop.db")
	err := os.WriteFile(file, []byte("first"), 0o600)
	save, _ := store.Find(store.Save(t.Context(), Occasion{}, &Plan{Files: []string{file}}).ID)
	err = errors.Join(err, os.WriteFile(file, []byte("second"), 0o600), os.WriteFile(file+"-wal", []byte("latest"), 0o600),
		os.Remove(store.objectPath(save.Files[0].Hash)))
	saves, listErr := store.List("")
	report, restoreErr := store.Restore(t.Context(), Newest(t.Context(), saves, Choice{}), Occasion{})
	journal, _ := os.ReadFile(file + "-wal")
	if err = errors.Join(err, listErr, restoreErr); err != nil || len(report.Failures) != 1 || string(journal) != "latest" {
		t.Errorf("got %q, %+v, %v", journal, report, err)
	}
	if paths := saves[0].Paths(); len(paths) > 0 {
		t.Errorf("the list offers %v", paths)
	}
}

func TestRecordsCannotFillTheStore(t *testing.T) {
	store, file := Store{Dir: t.TempDir()}, filepath.Join(t.TempDir(), "notes")
	for i := range 6 {
		err := os.WriteFile(file, []byte{byte(i)}, 0o600)
		occasion := Occasion{Command: strings.Repeat("a", maxRecords/4)}
		if outcome := store.Save(t.Context(), occasion, &Plan{Precautions: []string{file}}); err != nil || outcome.ID == "" {
			t.Fatal(outcome, err)
		}
	}
	// The save that passes the bound is the last before a trim.
	if records, err := os.ReadDir(store.path("records")); err != nil || len(records) > 5 {
		t.Errorf("got %d records, %v", len(records), err)
	}
}
