//go:build linux

package bench

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// build returns the program that a package or a file compiles to.
func build(b *testing.B, source string) string {
	b.Helper()
	program := filepath.Join(b.TempDir(), "program")
	if output, err := exec.Command("go", "build", "-o", program, source).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return program
}

func buildBashrisk(b *testing.B) string {
	b.Helper()
	return build(b, "../cmd/bashrisk")
}

func buildEmpty(b *testing.B) string {
	b.Helper()
	return build(b, writeFiles(b, map[string]string{"empty.go": "package main\nfunc main() {}\n"})+"/empty.go")
}

// writeFiles returns a new folder that holds the files.
func writeFiles(b *testing.B, files map[string]string) string {
	b.Helper()
	root := b.TempDir()
	writeFilesIn(b, root, files)
	return root
}

func writeFilesIn(b *testing.B, root string, files map[string]string) {
	b.Helper()
	for name, content := range files {
		path := filepath.Join(root, name)
		must(b, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)))
	}
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// gitSettings let git commit, and keep it from working in the background.
const gitSettings = "[user]\nname = dev\nemail = dev@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"

// A run is what one process cost, and what it answered.
type run struct {
	wall, cpu time.Duration
	exitCode  int
	output    string
}

// start runs a program to its end in a folder, which is also its home.
func start(b *testing.B, home string, stdin io.Reader, argv ...string) run {
	b.Helper()
	var output strings.Builder
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8"}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &output, &output
	began := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.Sys().(syscall.WaitStatus).Signaled() {
		b.Fatalf("%s: %v", argv[0], err)
	}
	state := cmd.ProcessState
	return run{wall: time.Since(began), cpu: state.UserTime() + state.SystemTime(), exitCode: state.ExitCode(), output: output.String()}
}

// peakMegabytes runs a program under GNU time, since a child's own count starts from the size of this process.
func peakMegabytes(b *testing.B, home string, stdin io.Reader, argv ...string) (run, float64) {
	b.Helper()
	if _, err := exec.LookPath("time"); err != nil {
		b.Skip("GNU time is not installed")
	}
	result := start(b, home, stdin, append([]string{"time", "--format", "\n%M"}, argv...)...)
	last := strings.LastIndexByte(strings.TrimSpace(result.output), '\n')
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(result.output[last+1:]), 64)
	if err != nil {
		b.Fatal(err)
	}
	return result, kilobytes * 1024 / 1e6
}

func median(times []time.Duration) float64 { return percentile(times, 50) }

// percentile is in seconds.
func percentile(times []time.Duration, percent int) float64 {
	return slices.Sorted(slices.Values(times))[min(len(times)*percent/100, len(times)-1)].Seconds()
}
