//go:build linux

package bench

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/internal/lint/scripts"
)

var scriptDirs = flag.String("scripts", "../testdata/examples", "comma-separated folders of scripts")

func readScripts(b *testing.B) (paths, texts []string) {
	b.Helper()
	return scriptsIn(b, strings.Split(*scriptDirs, ",")...)
}

func scriptsIn(b *testing.B, dirs ...string) (paths, texts []string) {
	b.Helper()
	for _, dir := range dirs {
		for path, err := range scripts.Files(absolute(b, dir)) {
			if isScript, _ := scripts.IsScript(path); err != nil || !isScript {
				continue
			}
			if text, err := scripts.ReadFile(path); err == nil {
				paths, texts = append(paths, path), append(texts, text)
			}
		}
	}
	if len(paths) == 0 {
		b.Fatal("no scripts in ", dirs)
	}
	return paths, texts
}

func absolute(b *testing.B, path string) string {
	b.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		b.Fatal(err)
	}
	return path
}

// BenchmarkLintAgainstParse runs in this process, on one core.
func BenchmarkLintAgainstParse(b *testing.B) {
	paths, texts := readScripts(b)
	checker := newChecker(b)
	var ours, baseline []time.Duration
	b.ReportAllocs()
	for b.Loop() {
		baseline = append(baseline, parseAll(texts))
		began := time.Now()
		for i, path := range paths {
			checker.Lint(path, texts[i])
		}
		ours = append(ours, time.Since(began))
	}
	b.ReportMetric(median(ours)/median(baseline), "times-parse")
}

// BenchmarkLintTree sets a tree of 10,000 scripts beside one of 1,000. Both repeat the same ones, at most 1,000, evenly.
func BenchmarkLintTree(b *testing.B) {
	const small, large = 1_000, 10_000
	_, texts := readScripts(b)
	files := map[string]string{}
	for i := range large {
		files[fmt.Sprintf("large/%d/%d/%d.sh", i/small, i%small/50, i)] = texts[i%small%len(texts)]
	}
	home, bashrisk := writeFiles(b, files), buildBashrisk(b)
	var tenth, whole []time.Duration
	peak := 0.0
	for b.Loop() {
		tenth = append(tenth, start(b, home, nil, bashrisk, "lint", "large/0").wall)
		result, megabytes := peakMegabytes(b, home, nil, bashrisk, "lint", "large")
		if result.exitCode > 1 {
			b.Fatal(result.output)
		}
		whole, peak = append(whole, result.wall), max(peak, megabytes)
	}
	b.ReportMetric(median(whole), "s")
	b.ReportMetric(median(whole)/median(tenth), "times-a-tenth")
	b.ReportMetric(peak, "MB")
}
