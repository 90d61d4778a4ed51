//go:build linux

package bench

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A reader is a home with two policy files, in which the hook is asked about a command that only reads.
type reader struct{ home, payload string }

func newReader(b *testing.B) reader {
	b.Helper()
	home := writeFiles(b, map[string]string{
		"project/.git/HEAD":            "",
		"project/.bashrisk.toml":       "[commands]\ndeny = ['terraform destroy']\n",
		".config/bashrisk/config.toml": "auto_approve = 'project'\n[paths]\nprotected = ['migrations']\n[rules]\nbecome-user = 'deny'\n",
	})
	return reader{home, `{"session_id":"a","cwd":"` + home + `/project","tool_name":"Bash",` +
		`"tool_input":{"command":"git status && git log --oneline | tail"}}`}
}

func (r reader) ask(b *testing.B, bashrisk string) run {
	b.Helper()
	hook := start(b, r.home, strings.NewReader(r.payload), bashrisk, "hook", "claude")
	if !strings.Contains(hook.output, `"allow"`) {
		b.Fatal(hook.output)
	}
	return hook
}

// BenchmarkHook sets the whole process, with its log, beside an empty Go program. The call saves nothing.
// The floor is bashrisk with a main function that returns at once: what it takes to load it and initialise its packages.
func BenchmarkHook(b *testing.B) {
	r, empty, bashrisk := newReader(b), buildEmpty(b), buildBashrisk(b)
	idle := buildChanged(b, "../cmd/bashrisk/main.go", "func main() {", "func main() {\nif len(os.Args) > 0 { return }")
	var ours, baseline, floor []time.Duration
	for b.Loop() {
		ours, baseline = append(ours, r.ask(b, bashrisk).wall), append(baseline, start(b, r.home, strings.NewReader(r.payload), empty).wall)
		floor = append(floor, start(b, r.home, strings.NewReader(r.payload), idle).wall)
	}
	_, peak := peakMegabytes(b, r.home, strings.NewReader(r.payload), bashrisk, "hook", "claude")
	b.ReportMetric(1000*median(ours), "ms/hook")
	b.ReportMetric(median(ours)/median(baseline), "times-empty")
	b.ReportMetric(median(floor)/median(baseline), "floor-times-empty")
	b.ReportMetric(peak, "MB")
}

// buildChanged returns bashrisk as it would be with some text of one file replaced.
func buildChanged(b *testing.B, file, text, replacement string) string {
	b.Helper()
	source, err := os.ReadFile(file)
	if !strings.Contains(string(source), text) {
		b.Fatalf("%s lacks %q: %v", file, text, err)
	}
	dir := writeFiles(b, map[string]string{"changed.go": strings.Replace(string(source), text, replacement, 1)})
	file, err = filepath.Abs(file)
	must(b, err)
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {file: dir + "/changed.go"}})
	must(b, err)
	writeFilesIn(b, dir, map[string]string{"overlay.json": string(overlay)})
	mustRun(b, "go", "build", "-overlay", dir+"/overlay.json", "-o", dir+"/program", "../cmd/bashrisk")
	return dir + "/program"
}

// copyAnew replaces a copy of a program. Two files with the same bytes can differ by some percent
// in how fast they start, by where the page cache has put them, so a comparison needs many copies.
func copyAnew(b *testing.B, program string) string {
	b.Helper()
	content, err := os.ReadFile(program)
	must(b, err)
	must(b, errors.Join(os.WriteFile(program+".new", content, 0o755), os.Rename(program+".new", program+".copy")))
	return program + ".copy"
}

// BenchmarkStartupTricks sets the hook beside a build without each thing that is there only for a faster start.
// The control changes nothing, and so shows the noise.
func BenchmarkStartupTricks(b *testing.B) {
	r, usual := newReader(b), buildBashrisk(b)
	for _, trick := range []struct{ name, file, with, without string }{
		{"control", "../cmd/bashrisk/main.go", "func main() {", "func main() {"},
		{"search-before-index", "../analyzer/internal/catalog/catalog.go", "const mostSearches = 12", "const mostSearches = 0"},
		{"grow-stack-early", "../internal/guard/hook/within.go", "growStack(false)", ""},
	} {
		b.Run(trick.name, func(b *testing.B) {
			programs := [2]string{usual, buildChanged(b, trick.file, trick.with, trick.without)}
			var copies [2]string
			var wall, cpu [2][]time.Duration
			for round := 0; b.Loop(); round++ {
				for _, i := range rand.Perm(2) {
					if round%20 == 0 {
						copies[i] = copyAnew(b, programs[i])
					}
					hook := r.ask(b, copies[i])
					wall[i], cpu[i] = append(wall[i], hook.wall), append(cpu[i], hook.cpu)
				}
			}
			b.ReportMetric(100*(median(wall[1])/median(wall[0])-1), "%-slower-without")
			b.ReportMetric(100*(median(cpu[1])/median(cpu[0])-1), "%-more-cpu-without")
		})
	}
}
