//go:build linux

package bench

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var projectsDir = flag.String("projects", "", "a folder that holds a checkout of each project to lint; by default only this one")

// A project is a checkout, with its scripts from the longest to the shortest.
type project struct {
	dir     string
	scripts []string
	lines   int
}

// readProjects returns the largest first.
func readProjects(b *testing.B) []project {
	b.Helper()
	dirs := []string{".."}
	if *projectsDir != "" {
		entries, err := os.ReadDir(*projectsDir)
		if err != nil {
			b.Fatal(err)
		}
		dirs = nil
		for _, entry := range entries {
			dirs = append(dirs, filepath.Join(*projectsDir, entry.Name()))
		}
	}
	var projects []project
	for _, dir := range dirs {
		paths, texts := scriptsIn(b, dir)
		p, lines := project{dir: absolute(b, dir), scripts: paths}, map[string]int{}
		for i, path := range paths {
			lines[path] = strings.Count(texts[i], "\n")
			p.lines += lines[path]
		}
		slices.SortStableFunc(p.scripts, func(x, y string) int { return cmp.Compare(lines[y], lines[x]) })
		projects = append(projects, p)
	}
	slices.SortFunc(projects, func(x, y project) int { return cmp.Compare(y.lines, x.lines) })
	return projects
}

func timeLint(b *testing.B, bashrisk, home, path string) time.Duration {
	b.Helper()
	result := start(b, home, nil, bashrisk, "lint", path)
	if result.exitCode > 1 {
		b.Fatalf("%s: %.500s", path, result.output)
	}
	return result.wall
}

// BenchmarkLintProjects lints each project whole, in turn, and sets its time for a line of script beside the median.
func BenchmarkLintProjects(b *testing.B) {
	projects, bashrisk, home := readProjects(b), buildBashrisk(b), b.TempDir()
	times := make([][]time.Duration, len(projects))
	for b.Loop() {
		for i, p := range projects {
			times[i] = append(times[i], timeLint(b, bashrisk, home, p.dir))
		}
	}
	perLine, total := make([]time.Duration, len(projects)), 0.0
	var table strings.Builder
	for i, p := range projects {
		perLine[i], total = time.Duration(median(times[i])*float64(time.Second))/time.Duration(p.lines), total+median(times[i])
		table.WriteString(filepath.Base(p.dir) + " " + perLine[i].String() + "; ")
	}
	b.Log(table.String())
	b.ReportMetric(total, "s")
	b.ReportMetric(1e6*median(perLine), "µs/line")
	b.ReportMetric(slices.Max(perLine).Seconds()/median(perLine), "worst-times-median")
}

// BenchmarkLintOneFile lints single files of the largest project, as pre-commit does: the longest, which
// are its libraries, and as many others evenly spaced.
func BenchmarkLintOneFile(b *testing.B) {
	const each = 10
	largest, bashrisk, home := readProjects(b)[0], buildBashrisk(b), b.TempDir()
	var files []string
	for i, path := range largest.scripts {
		if i < each || i%max(len(largest.scripts)/each, 1) == 0 {
			files = append(files, path)
		}
	}
	times := make([][]time.Duration, len(files))
	for b.Loop() {
		for i, path := range files {
			times[i] = append(times[i], timeLint(b, bashrisk, home, path))
		}
	}
	medians := make([]time.Duration, len(files))
	for i := range files {
		medians[i] = time.Duration(median(times[i]) * float64(time.Second))
	}
	b.Log("the slowest is ", files[slices.Index(medians, slices.Max(medians))])
	b.ReportMetric(median(medians), "median-s")
	b.ReportMetric(slices.Max(medians).Seconds(), "slowest-s")
}
