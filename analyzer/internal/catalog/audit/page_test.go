package audit

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const pageFile = "../../../../docs/catalog.md"

// A tally is the figures of one program.
type tally struct{ calls, conclusive, disagreeing, probed, misread int }

func (a *auditor) tally() tally {
	t := tally{calls: len(a.calls), probed: len(a.probes)}
	for _, o := range a.calls {
		if o.verdict.isConclusive() {
			t.conclusive++
		}
		if o.verdict == disagreed {
			t.disagreeing++
		}
	}
	for _, o := range a.probes {
		if o.verdict == disagreed {
			t.misread++
		}
	}
	return t
}

func (t tally) plus(o tally) tally {
	return tally{t.calls + o.calls, t.conclusive + o.conclusive, t.disagreeing + o.disagreeing, t.probed + o.probed, t.misread + o.misread}
}

func (t tally) String() string {
	return fmt.Sprintf("%d calls, %d conclusive, %d disagree; %d spellings probed, %d misread",
		t.calls, t.conclusive, t.disagreeing, t.probed, t.misread)
}

func readTallies(t *testing.T) map[string]tally {
	t.Helper()
	tallies := map[string]tally{}
	for _, line := range linesOf(t, "tallies.txt") {
		var name string
		var n tally
		if _, err := fmt.Sscan(line, &name, &n.calls, &n.conclusive, &n.disagreeing, &n.probed, &n.misread); err != nil {
			t.Fatalf("tallies.txt: %q: %v", line, err)
		}
		tallies[name] = n
	}
	return tallies
}

func writePage(t *testing.T, tallies map[string]tally, known knownFaults, h hints) {
	t.Helper()
	var lines strings.Builder
	lines.WriteString("# Written by -update: program, calls, conclusive, disagreeing, spellings probed, misread.\n")
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		n := tallies[name]
		fmt.Fprintln(&lines, name, n.calls, n.conclusive, n.disagreeing, n.probed, n.misread)
	}
	for file, text := range map[string]string{"testdata/tallies.txt": lines.String(), pageFile: page(tallies, known, h)} {
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

const pageTop = `# Programs checked by running them

<!-- Written by the test in analyzer/internal/catalog/audit. -->

Look here to see how well bashrisk's description of a program has been checked. Each description is called an entry.

For each known program in [the sandbox](sandbox.md), [a test](../CONTRIBUTING.md#audit-the-catalog) calls every subcommand, ` +
	`every option and some pairs of options. It tries a long list of harmless options four at a time. If an entry takes unlisted ` +
	`options to be harmless, the test also tries those in the program's help. It then compares what the kernel saw with what ` +
	`bashrisk predicted.

**The entries were tuned to these same calls**, so this does not measure [accuracy on new commands](accuracy.md). ` +
	"The figures are from `go test ./analyzer/internal/catalog/audit -programs all -update -timeout 1h`." + `

| calls | conclusive | of those, disagree | options checked for whether they take a value | of those, misread |
|---|---|---|---|---|
| %d | %d | %d | %d | %d |

A call is **conclusive** if it exits 0, and the entry understands it and names its files. It **disagrees** if an effect was ` +
	`not predicted, or if one that was predicted as sure did not happen. A read counts only if the call names the file. If a ` +
	`program disagrees even without options, that is counted once, and the calls that only repeat it are not conclusive.

**The number that disagree is a lower bound.** Where four options are tried in one call, one of them can hide what another does.

## Programs

After each program stand the number of its conclusive calls and the number of all its calls.

`

func page(tallies map[string]tally, known knownFaults, h hints) string {
	var total tally
	var clean, faulty, unproved []string
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		n := tallies[name]
		total = total.plus(n)
		switch cell := fmt.Sprintf("`%s` %d/%d", name, n.conclusive, n.calls); {
		case n.disagreeing+n.misread > 0:
			faulty = append(faulty, fmt.Sprintf("%s (%d)", cell, n.disagreeing+n.misread))
		case n.conclusive > 0:
			clean = append(clean, cell)
		default:
			unproved = append(unproved, "`"+name+"`")
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, pageTop, total.calls, total.conclusive, total.disagreeing, total.probed, total.misread)
	fmt.Fprintf(&text, "**No disagreement:** %s.\n\n", strings.Join(clean, ", "))
	fmt.Fprintf(&text, "**With disagreements, counted in brackets:** %s.\n\n", strings.Join(faulty, ", "))
	fmt.Fprintf(&text, "**Not checked, since no call is conclusive:** %s.\n\n", strings.Join(unproved, ", "))
	fmt.Fprintf(&text, "**Not run:** `%s`.\n\n", strings.Join(slices.Sorted(maps.Keys(h.skipped)), "`, `"))
	text.WriteString("## Remaining disagreements\n\n[The full list](../analyzer/internal/catalog/audit/testdata/known.txt) has each call ")
	text.WriteString("that disagrees and each spelling that is misread. The reasons are model-labelled.\n\n")
	text.WriteString("| reason | calls | such as |\n|---|---|---|\n")
	for _, fault := range known {
		line, _, _ := strings.Cut(fault.calls[0], " => ")
		fmt.Fprintf(&text, "| %s | %d | `%s` |\n", fault.reason, len(fault.calls), strings.ReplaceAll(line, "|", `\|`))
	}
	return text.String()
}

func TestTheFiguresCountWhatIsKnown(t *testing.T) {
	open := map[string]int{}
	for _, fault := range readKnown(t) {
		for _, call := range fault.calls {
			open[path.Base(strings.Fields(call)[0])]++
		}
	}
	for name, n := range readTallies(t) {
		if !*update && open[name] != n.disagreeing+n.misread {
			t.Errorf("%s: known.txt has %d and tallies.txt %d; audit it with -update", name, open[name], n.disagreeing+n.misread)
		}
	}
}

func TestThePageIsCurrent(t *testing.T) {
	tallies, known, h := readTallies(t), readKnown(t), readHints(t)
	if *update {
		writePage(t, tallies, known, h)
	}
	if text, err := os.ReadFile(pageFile); err != nil || string(text) != page(tallies, known, h) {
		t.Errorf("docs/catalog.md is out of date; run this test with -update (%v)", err)
	}
}
