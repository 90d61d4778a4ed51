//go:build linux

package bench

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard/batch"
	"github.com/bashrisk/bashrisk/rules"
)

var commandsFile = flag.String("commands", "../testdata/commands.jsonl", "JSON lines with a command field")

// readLines returns the values of a file of JSON lines.
func readLines[Line any](b *testing.B, path string) []Line {
	b.Helper()
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	var lines []Line
	for decoder := json.NewDecoder(file); decoder.More(); {
		var line Line
		if err := decoder.Decode(&line); err != nil {
			b.Fatal(err)
		}
		lines = append(lines, line)
	}
	return lines
}

func readCommands(b *testing.B) []string {
	b.Helper()
	var commands []string
	for _, line := range readLines[struct{ Command string }](b, *commandsFile) {
		commands = append(commands, line.Command)
	}
	return commands
}

func newChecker(b *testing.B) *analyzer.Checker {
	b.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		b.Fatal(err)
	}
	return checker
}

// parseAll returns how long the parser alone takes, at its best: one parser, used again.
func parseAll(sources []string) time.Duration {
	parser, began := syntax.NewParser(), time.Now()
	for _, source := range sources {
		_, _ = parser.Parse(strings.NewReader(source), "") // what does not parse costs its time too
	}
	return time.Since(began)
}

// BenchmarkCheck sets the whole analysis of all commands, their parse included, beside the parse alone.
func BenchmarkCheck(b *testing.B) {
	commands, checker, context := readCommands(b), newChecker(b), batch.Context("", "", "", nil)
	var each, ours, baseline []time.Duration
	b.ReportAllocs()
	for b.Loop() {
		baseline, each = append(baseline, parseAll(commands)), each[:0]
		began := time.Now()
		for last, i := began, 0; i < len(commands); i++ {
			checker.Check(commands[i], context)
			now := time.Now()
			each, last = append(each, now.Sub(last)), now
		}
		ours = append(ours, time.Since(began))
	}
	slices.Sort(each)
	b.ReportMetric(median(each)*1e6, "median-µs")
	b.ReportMetric(each[len(each)*99/100].Seconds()*1e6, "p99-µs")
	b.ReportMetric(median(ours)/median(baseline), "times-parse")
}
