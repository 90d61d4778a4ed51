//go:build linux

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/internal/guard/undo"
)

// A step is one run of the program, after what it needs before it.
type step func(b *testing.B) run

// compare runs a step at one size and at ten times that in turn, and reports how the medians relate.
func compare(b *testing.B, name string, small, large step) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		var wall, cpu [2][]time.Duration
		for b.Loop() {
			for i, next := range []step{small, large} {
				result := next(b)
				wall[i], cpu[i] = append(wall[i], result.wall), append(cpu[i], result.cpu)
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(1000*median(wall[1]), "ms/tenfold")
		b.ReportMetric(median(wall[1])/median(wall[0]), "times")
		b.ReportMetric(median(cpu[1])/median(cpu[0]), "CPU-times")
	})
}

// expect runs the program, and fails unless its output holds a text so many times.
func (t trial) expect(b *testing.B, want string, count int, stdin string, args ...string) run {
	b.Helper()
	result := start(b, t.home, strings.NewReader(stdin), append([]string{"env", "-C", t.dir, t.bashrisk}, args...)...)
	if got := strings.Count(result.output, want); got != count {
		b.Fatalf("got %q %d times, want %d: %.500s", want, got, count, result.output)
	}
	return result
}

// stepsWithSaves has so many saves of one file each. Only the oldest has lost its file, so undo looks at them all.
func stepsWithSaves(b *testing.B, bashrisk string, saves int) (list, restore, hook step) {
	b.Helper()
	t := savingTrial(b, bashrisk)
	files := t.untracked(b, saves, 100)
	for _, file := range files {
		occasion := undo.Occasion{Workspace: undo.Name(t.dir), Command: "rm it"}
		must(b, storeOf(t.home).Save(b.Context(), occasion, &undo.Plan{Files: []string{file}}).Lost)
	}
	list = func(b *testing.B) run {
		b.Helper()
		return t.expect(b, "rm it", saves, "", "undo", "--list")
	}
	restore = func(b *testing.B) run {
		b.Helper()
		must(b, os.Remove(files[0]))
		return t.expect(b, "Restored.", 1, "", "undo", "--yes")
	}
	hook = func(b *testing.B) run {
		b.Helper()
		t.write(b, "project/notes.md", time.Now().String())
		defer t.expect(b, "restore notes.md", 1, "", "undo", "--dry-run")
		defer os.Remove(t.dir + "/notes.md")
		return t.expect(b, "ask", 0, bashCall(t.dir, "rm notes.md"), "hook", "claude")
	}
	return list, restore, hook
}

// stepsWithFiles has one save of so many files. Each hook starts from an empty store, and leaves that save.
func stepsWithFiles(b *testing.B, bashrisk string, files int) (list, restore, hook step) {
	b.Helper()
	t := savingTrial(b, bashrisk)
	plan := &undo.Plan{Files: t.untracked(b, files, 100)}
	must(b, storeOf(t.home).Save(b.Context(), undo.Occasion{Workspace: undo.Name(t.dir)}, plan).Lost)
	list = func(b *testing.B) run {
		b.Helper()
		return t.expect(b, ".txt", files, "", "undo", "--list", "--json")
	}
	restore = func(b *testing.B) run {
		b.Helper()
		must(b, os.RemoveAll(t.dir+"/new"))
		return t.expect(b, "it is gone", files, "", "undo", "--yes")
	}
	hook = func(b *testing.B) run {
		b.Helper()
		must(b, storeOf(t.home).Empty(b.Context()))
		defer list(b)
		return t.expect(b, "could not be saved", 0, bashCall(t.dir, "rm -r new"), "hook", "claude")
	}
	return list, restore, hook
}

// stepsWithRecords has an archive of so many records, and a lock file with a tenth as many packages, all of them malware.
func stepsWithRecords(b *testing.B, bashrisk string, count int) (importing, named, locked step) {
	b.Helper()
	records, lock := make([]string, count), []string{"packages:"}
	for i := range records {
		if records[i] = malwareRecord(i); i%10 == 0 {
			lock = append(lock, fmt.Sprintf("  bad-%d@1.0.0:", i))
		}
	}
	home := writeFiles(b, map[string]string{".git/HEAD": "", "all.zip": zipOf(b, records), "pnpm-lock.yaml": strings.Join(lock, "\n")})
	t := trial{home, bashrisk, home}
	importing = func(b *testing.B) run {
		b.Helper()
		return t.expect(b, fmt.Sprint(" ", count, " of malware"), 1, "", "advisories", "import", "--replace", "all.zip")
	}
	importing(b)
	denies := func(command string) step {
		return func(b *testing.B) run {
			b.Helper()
			return t.expect(b, `"deny"`, 1, bashCall(home, command), "hook", "claude")
		}
	}
	return importing, denies("npm install -g bad-7"), denies("pnpm install")
}

// BenchmarkTenfold sets ten times the saves, the files in a save, or the advisories beside one time. The aim is at most 12.
func BenchmarkTenfold(b *testing.B) {
	bashrisk := buildBashrisk(b)
	for _, c := range []struct {
		name  string
		size  int
		steps func(*testing.B, string, int) (step, step, step)
		names [3]string
	}{
		{"saves", 1000, stepsWithSaves, [3]string{"list", "undo", "hook"}},
		{"files", 500, stepsWithFiles, [3]string{"list", "undo", "hook"}},
		{"records", 10_000, stepsWithRecords, [3]string{"import", "named", "lock-file"}},
	} {
		b.Run(fmt.Sprint(c.size, "-", c.name), func(b *testing.B) {
			var small, large [3]step
			small[0], small[1], small[2] = c.steps(b, bashrisk, c.size)
			large[0], large[1], large[2] = c.steps(b, bashrisk, 10*c.size)
			for i, name := range c.names {
				compare(b, name, small[i], large[i])
			}
		})
	}
}
