package advisory

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var keep = flag.String("keep", "", "a `folder` in which the benchmark leaves its archive and its lock files")

func generatedRecords(count int) []string {
	random, records := rand.New(rand.NewPCG(5, 6)), make([]string, count)
	for i := range records {
		versions := `"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}]}]`
		if i%3 == 0 {
			versions = fmt.Sprintf(`"versions": ["9.0.%d", "9.1.0", "99.0.0"]`, i%50)
		}
		records[i] = fmt.Sprintf(`{"id": "MAL-2026-%d", "modified": "2026-01-01T00:00:00Z", "details": "%s%x",
			"affected": [{"package": {"ecosystem": %q, "name": "generated-package-%d"}, %s}]}`,
			i, strings.Repeat("A made-up record. ", 50), random.Uint64(), Ecosystems[i%4%3].Name, i, versions)
	}
	return records
}

// generatedLocks have entries of the usual size. One name in fifty is of a package that has bad versions.
func generatedLocks(count int) map[string]string {
	hash := strings.Repeat("0123456789abcdef", 4)
	wheel := `  { url = "https://files.test/` + hash + `/NAME-1.2.3-py3-none-any.whl", hash = "sha256:` + hash + `", size = 1 },` + "\n"
	locks := map[string]string{}
	for file, parts := range map[string][3]string{
		"package-lock.json": {`{"lockfileVersion": 3, "packages": {"": {}`, `,
    "node_modules/NAME": {
      "version": "1.2.3",
      "resolved": "https://registry.test/NAME/-/NAME-1.2.3.tgz",
      "integrity": "sha512-` + hash + hash[:24] + `",
      "license": "MIT",
      "dependencies": {
        "first": "^1.0.0",
        "second": "^2.0.0"
      },
      "engines": {
        "node": ">=18"
      }
    }`, "}}"},
		"pnpm-lock.yaml": {"lockfileVersion: '9.0'\npackages:\n", "  NAME@1.2.3:\n    resolution: {integrity: " + hash + "}\n    os: []\n\n"},
		"yarn.lock": {"", "NAME@^1.0.0:\n  version \"1.2.3\"\n  resolved \"https://registry.test/NAME/-/NAME-1.2.3.tgz#" + hash +
			"\"\n  integrity " + hash + "\n\n"},
		"Cargo.lock": {"", "[[package]]\nname = \"NAME\"\nversion = \"1.2.3\"\nsource = \"registry+https://r.test\"\nchecksum = \"" + hash +
			"\"\ndependencies = [\n \"first\",\n \"second\",\n]\n\n"},
		"uv.lock": {"", "[[package]]\nname = \"NAME\"\nversion = \"1.2.3\"\nsource = { registry = \"https://r.test\" }\nwheels = [\n" +
			strings.Repeat(wheel, 5) + "]\n\n"},
	} {
		var text strings.Builder
		for i := range count {
			name := fmt.Sprint("ordinary-package-", i)
			if i%50 == 0 {
				name = fmt.Sprint("generated-package-", i*12)
			}
			text.WriteString(strings.ReplaceAll(parts[1], "NAME", name))
		}
		locks[file] = parts[0] + text.String() + parts[2]
	}
	return locks
}

func BenchmarkScreen(b *testing.B) {
	folder, records := b.TempDir(), generatedRecords(250_000)
	if *keep != "" {
		folder = *keep
		archive, err := os.ReadFile(archiveOf(b, records...))
		must(b, err)
		must(b, os.WriteFile(filepath.Join(folder, "all.zip"), archive, 0o600))
	}
	index := FileIn(folder)
	importInto(b, index, records...)
	run := func(name string, call *effect.Call, want int) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if hits, err := screenCall(index, call); err != nil || len(hits) != want {
					b.Fatal(hits, err)
				}
			}
		})
	}
	run("named", named("generated-package-4"), 1)
	for name, text := range generatedLocks(2000) {
		file, from := filepath.Join(folder, name), map[string]string{"Cargo.lock": "crates", "uv.lock": "pypi"}[name]
		must(b, os.WriteFile(file, []byte(text), 0o600))
		run(name, &effect.Call{Needs: []effect.Need{{Registry: cmp.Or(from, "npm"), File: file}}}, 0)
	}
}
