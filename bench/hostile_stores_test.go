//go:build linux

package bench

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/bashrisk/bashrisk/internal/guard/undo"
)

func malwareRecord(number int) string {
	return fmt.Sprintf(`{"id": "MAL-%d", "affected": [{"package": {"ecosystem": "npm", "name": "bad-%[1]d"}}]}`, number)
}

func zipOf(b *testing.B, records []string) string {
	b.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i, record := range records {
		member, err := archive.Create(fmt.Sprint(i, ".json"))
		if err == nil {
			_, err = io.WriteString(member, record)
		}
		must(b, err)
	}
	must(b, archive.Close())
	return data.String()
}

// BenchmarkHostileRecords imports OSV's records.
func BenchmarkHostileRecords(b *testing.B) {
	const most, head, npm = 32 << 20, `{"id": "MAL-1", "affected": [`, `{"package": {"ecosystem": "npm", "name": "a"}`
	const imported = "1 of malware"
	t := newTrial(b, buildBashrisk(b), nil)
	spans := filler{head + npm + `, "ranges": [{"events": [`, `{"introduced":"NUMBER.0.0"},{"fixed":"NUMBER.1.0"},`, `{"limit":"*"}]}], `}
	for _, c := range []struct{ file, text, want string }{
		{"bomb.zip", zipOf(b, slices.Repeat([]string{filler{malwareRecord(1), " "}.text(most)}, 8)), "unpacks to more"},
		{"large.json", filler{malwareRecord(1), " "}.text(2 * most), "larger than"},
		{"deep.json", filler{`{"a":`, "["}.text(900_000), "depth"},
		{"too-wide.json", filler{head, "{},", "{}]}"}.text(most), "too many values"},
		{"wide.json", filler{head, "{},", npm + "}]}"}.text(740_000), imported},
		{"packages.json", filler{head, npm + "},", `{}], "summary": "` + strings.Repeat("A", most/2) + `"}`}.text(most/2 + 5<<20), imported},
		{"versions.json", spans.text(3<<20) + filler{`"versions": [`, `"NUMBER.2.0",`, `"0.2.0"]}]}`}.text(5<<20), imported},
	} {
		t.write(b, c.file, c.text)
		t.measure(b, c.file, c.want, "", "advisories", "import", "--replace", c.file)
	}
}

// BenchmarkHostileManifests installs from files that end with malware, so that to allow the call is wrong.
func BenchmarkHostileManifests(b *testing.B) {
	const lock, manifest, bad = 32 << 20, 8 << 20, `"dependencies": {"bad-1": "1.0.0"}}`
	const tomlLock = "[[package]]\nname = 'bad-1'\nversion = '1.0.0'\n"
	t := newTrial(b, buildBashrisk(b), map[string]string{".git/HEAD": ""})
	t.write(b, "all.zip", zipOf(b, []string{malwareRecord(1), strings.NewReplacer("npm", "PyPI", "MAL-1", "MAL-2").Replace(malwareRecord(1))}))
	start(b, t.home, nil, t.bashrisk, "advisories", "import", "all.zip")
	for _, c := range []struct {
		name, command, file string
		filler
		size int
	}{
		{"too large", "npm ci", "package-lock.json", filler{"{", " ", bad}, 2 * lock},
		{"many packages", "npm ci", "package-lock.json", filler{`{"packages":{`, `"node_modules/bad-NUMBER":{"version":"1"},`, `"":{}}}`}, 8e6},
		{"deep tree", "npm ci", "package-lock.json", filler{"{", `"dependencies":{"a":{`}, 3 << 20},
		{"wide manifest", "npm install", "package.json", filler{`{"a":[`, `{"":0},`, "0]," + bad}, 1_700_000},
		{"braces in a workspace", "npm install", "package.json", filler{`{"workspaces":["`, "{a,b}", `"],` + bad}, 400},
		{"deep with comments", "bun install", "bun.lock", filler{1: "["}, 900_000},
		{"wide with comments", "bun install", "bun.lock", filler{`{"packages":{"a":["bad-1@1.0.0",`, "0,", "]}}"}, 990_000},
		{"one package again and again", "pnpm add a@1", "pnpm-lock.yaml", filler{"packages:\n", "  a@NUMBER:\n", "  bad-1@1.0.0:\n"}, 2 << 20},
		{"many lines", "yarn", "yarn.lock", filler{"", "a@1:\n", "bad-1@1:\n  version 1.0.0\n"}, lock},
		{"many words", "pip install -r a.txt", "a.txt", filler{"", "a ", "\nbad-1"}, manifest},
		{"many keys", "uv sync", "uv.lock", filler{"", "aNUMBER = 0\n", tomlLock}, lock},
		{"long list", "uv sync", "uv.lock", filler{"a = [", "0,", "]\n" + tomlLock}, 1_990_000},
		{"deep tables", "uv sync", "pyproject.toml", filler{"", "a.", "a = 0\n[project]\ndependencies = ['bad-1']"}, 660_000},
	} {
		t.write(b, c.file, c.text(c.size))
		t.measure(b, c.name, "known-malware|unscreened-install", c.command, "check", "-")
		must(b, os.Remove(filepath.Join(t.home, c.file)))
	}
	t.write(b, "uv.lock", filler{1: "aNUMBER = 0\n"}.text(manifest))
	t.measure(b, "named beside a slow file", "known-malware", "uv add bad-1", "check", "-")
}

// storeOf returns the saves of a home.
func storeOf(home string) undo.Store { return undo.StoreIn(home + "/.local/state/bashrisk") }

// untracked writes files into the folder new of the repository, and returns their paths.
func (t trial) untracked(b *testing.B, count, size int) (paths []string) {
	b.Helper()
	for i := range count {
		name := fmt.Sprintf("project/new/%d/%d.txt", i/50, i)
		t.write(b, name, filler{name, "a"}.text(size))
		paths = append(paths, filepath.Join(t.home, name))
	}
	return paths
}

// savingTrial has a home that holds a repository. The program starts in the repository.
func savingTrial(b *testing.B, bashrisk string) trial {
	b.Helper()
	w := newWorkplace(b, 1, true)
	return trial{w.home, bashrisk, w.project}
}

// BenchmarkHostileStore has a store of saves at its limits, and one that is damaged.
func BenchmarkHostileStore(b *testing.B) {
	bashrisk := buildBashrisk(b)
	for _, c := range []struct {
		name        string
		files, size int
	}{{"most files", undo.MaxFiles - 10, 100}, {"most bytes", 4, undo.MaxBytes / 4}} {
		b.Run(c.name, func(b *testing.B) {
			t := savingTrial(b, bashrisk)
			t.untracked(b, c.files, c.size)
			t.measure(b, "hook", `"ask"`, bashCall(t.dir, "rm -r new"), "hook", "claude")
			must(b, os.RemoveAll(t.dir+"/new"))
			t.measure(b, "undo", "Restored|Nothing to restore", "", "undo", "--yes")
		})
	}
	b.Run("full of records", func(b *testing.B) {
		t := savingTrial(b, bashrisk)
		plan := &undo.Plan{Precautions: t.untracked(b, undo.MaxPrecautionFiles, 100), CoversWorkspace: true}
		for i := range 100 {
			t.write(b, "project/new/0/0.txt", fmt.Sprint(i))
			must(b, storeOf(t.home).Save(b.Context(), undo.Occasion{Workspace: undo.Name(t.dir)}, plan).Missed)
		}
		t.measure(b, "list", "as a precaution", "", "undo", "--list")
		t.measure(b, "undo", "0.txt", "", "undo", "--dry-run")
		must(b, os.Truncate(storeOf(t.home).Dir+"/usage", 1<<20))
		t.measure(b, "hook that trims", `^[^"]*$`, bashCall(t.dir, "rm notes.md"), "hook", "claude")
	})
	b.Run("damaged", func(b *testing.B) {
		t := savingTrial(b, bashrisk)
		store := storeOf(t.home)
		must(b, store.Save(b.Context(), undo.Occasion{Workspace: undo.Name(t.dir)}, &undo.Plan{Files: []string{t.dir + "/notes.md"}}).Lost)
		records, err := filepath.Glob(store.Dir + "/records/*")
		must(b, err)
		record := strings.TrimSuffix(records[0], ".json")
		must(b, errors.Join(syscall.Mkfifo(record+"1.json", 0o600), os.WriteFile(record+"2.json", nil, 0o600),
			os.Truncate(record+"2.json", 8<<30), os.WriteFile(record+"3.json", bytes.Repeat([]byte("["), 32<<20), 0o600),
			os.Truncate(store.Dir+"/recent", 8<<30), os.Truncate(store.Dir+"/usage", 8<<30)))
		t.measure(b, "list", "(?s)plain file.*damaged", "", "undo", "--list")
		t.measure(b, "hook", `^[^"]*$`, bashCall(t.dir, "rm draft.js"), "hook", "claude")
	})
}
