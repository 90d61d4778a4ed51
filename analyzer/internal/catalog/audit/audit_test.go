package audit

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/internal/measure/measuretest"
)

const quickPrograms = "rm,cp,mv,ln,chown,truncate,shred,tee,sort,sed,gzip,patch,timeout"

var (
	programs = flag.String("programs", quickPrograms, "the programs to audit, with commas between them; all; or NAME... to go on from one")
	size     = flag.Int("size", 8, "how many options to try for each subcommand, or more to have one of each group; 0 for all")
	seed     = flag.Uint64("seed", 1, "the seed that picks the options and their pairs")
	show     = flag.String("show", "", "list the calls with these verdicts: refused, waited, unseen, agreed")
	keep     = flag.String("keep", "", "a folder that keeps what the programs did; empty it when the sandbox or setup.sh changes")
	update   = flag.Bool("update", false, "try every option, and write the programs' figures to docs/catalog.md")
)

// callLimit ends a program that waits.
const callLimit = 3 * time.Second

func newBench(t *testing.T) *bench {
	t.Helper()
	checker, err := analyzer.New()
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{t: t, host: measuretest.HostWithLimit(t, callLimit), checker: checker}
	t.Cleanup(b.discard)
	return b
}

// chosenPrograms returns those that the flag names, of the programs that have an entry and are in the image.
func chosenPrograms(b *bench, h hints) []string {
	installed := strings.Fields(b.survey("ls /usr/bin /usr/sbin /usr/local/bin"))
	var all []string
	for spec := range catalog.All() {
		for name := range strings.FieldsSeq(spec.Names) {
			if slices.Contains(installed, name) && h.skipped[name] == "" {
				all = append(all, name)
			}
		}
	}
	if *programs == "all" {
		return all
	}
	if first, ok := strings.CutSuffix(*programs, "..."); ok && slices.Contains(all, first) {
		return all[slices.Index(all, first):]
	}
	chosen := strings.Split(*programs, ",")
	for _, name := range chosen {
		if !slices.Contains(all, name) {
			b.t.Fatalf("-programs: %q has no entry, is not in the image, or is skipped in forms.txt", name)
		}
	}
	return chosen
}

func TestEntriesAgreeWithTheirPrograms(t *testing.T) {
	b, h, known, tallies := newBench(t), readHints(t), readKnown(t), readTallies(t)
	if b.keep = *keep; *update {
		*size = 0
		if *programs == "all" {
			clear(tallies)
		}
	}
	var total tally
	for _, name := range chosenPrograms(b, h) {
		start, started, a := time.Now(), b.started, auditor{bench: b, hints: h, seed: *seed, size: *size}
		for _, u := range usesOf(use{name, []*cmd.Spec{catalog.Lookup(name)}}) {
			if h.skipped[u.words] == "" {
				a.audit(u)
			}
		}
		for _, complaint := range known.complaints(name, slices.Concat(a.probes, a.calls), *update) {
			t.Error(complaint)
		}
		for _, o := range a.calls {
			if strings.Contains(*show, o.verdict.String()) {
				t.Logf("%s: %s    %.100q", o.verdict, o.line, o.output)
			}
		}
		tallies[name] = a.tally()
		total = total.plus(tallies[name])
		t.Logf("%s: %s, in %.1f seconds and %d new containers", name, tallies[name], time.Since(start).Seconds(), b.started-started)
	}
	t.Logf("in all: %s, in %d containers", total, b.started)
	// A sandbox in which every call fails would disagree with nothing.
	if *programs == quickPrograms && 2*total.conclusive < total.calls {
		t.Error("fewer than half of the calls are conclusive")
	}
	if *update {
		writePage(t, tallies, known, h)
	}
}

func TestAWrongEntryIsCaught(t *testing.T) {
	b := newBench(t)
	wrong := &cmd.Spec{Options: []cmd.Option{{Names: "-k"}, {Names: "-r", Value: cmd.Text}, {Names: "-o", Value: cmd.Writes}}}
	a := auditor{bench: b}
	u := use{"sort", []*cmd.Spec{wrong}}
	a.checkArities(u, u.listedOptions(), b.probe(u, u.listedOptions()))
	if got := fmt.Sprint(a.probes[0].verdict, a.probes[1].verdict, a.probes[2].verdict); got != "disagreed disagreed agreed" {
		t.Errorf("the probes %s", got)
	}
	for _, c := range []struct{ predicted, run, want string }{
		{"sort a.txt", "sort -o b.txt a.txt", "disagreed [not predicted: overwrites b.txt]"},
		{"rm a.txt", "true", "disagreed [not seen: deletes a.txt]"},
		{"rm a.txt", "rm a.txt", "agreed []"},
		{"rm a.txt", "rm a.txt", "agreed []"}, // the file is back
		{"rm a.txt", "rm --zz a.txt", "refused []"},
		{"zz", "rm a.txt", "unseen []"},
	} {
		o := b.compare("dev", c.predicted, c.run)
		if got := fmt.Sprint(o.verdict, o.faults); got != c.want {
			t.Errorf("%s against %s: got %s", c.predicted, c.run, got)
		}
	}
	if b.started != 1 {
		t.Errorf("it took %d containers", b.started)
	}
}
