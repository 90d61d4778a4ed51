package audit

import (
	"path"
	"slices"
	"strings"
	"testing"
)

// A knownFault is a reason, with the calls that disagree for it.
type knownFault struct {
	reason string
	calls  []string
}

type knownFaults []knownFault

func readKnown(t *testing.T) knownFaults {
	t.Helper()
	var known knownFaults
	for _, line := range linesOf(t, "known.txt") {
		if reason, ok := strings.CutPrefix(line, "because "); ok {
			known = append(known, knownFault{reason: reason})
		} else if len(known) == 0 {
			t.Fatalf("known.txt: %q has no reason above it", line)
		} else {
			known[len(known)-1].calls = append(known[len(known)-1].calls, line)
		}
	}
	return known
}

// entry is how known.txt lists a disagreement, so that a second fault of the same call is a new one.
func (o outcome) entry() string { return o.line + " => " + strings.Join(o.faults, "; ") }

// complaints returns a program's new disagreements, and the known ones that are gone.
// Only after every option was tried is one gone that did not come up.
func (k knownFaults) complaints(program string, outcomes []outcome, triedAll bool) []string {
	var listed, complaints []string
	for _, fault := range k {
		listed = append(listed, fault.calls...)
	}
	found := map[string]outcome{}
	for _, o := range outcomes {
		if found[o.line] = o; o.verdict == disagreed && !slices.Contains(listed, o.entry()) {
			complaints = append(complaints, "disagrees: "+o.entry())
		}
	}
	for _, entry := range listed {
		line, _, _ := strings.Cut(entry, " => ")
		o, ran := found[line]
		if path.Base(strings.Fields(line)[0]) == program && (ran || triedAll) && o.verdict != waited && o.entry() != entry {
			complaints = append(complaints, "is gone, so take it out of known.txt: "+entry)
		}
	}
	return complaints
}

func TestOnlyWhatIsKnownMayDisagree(t *testing.T) {
	known := knownFaults{{"a reason", []string{"p -a => x", "p -b => x", "p -c => x", "p -d => x", "q => x"}}}
	outcomes := []outcome{
		{line: "p -a", verdict: disagreed, faults: []string{"x"}},
		{line: "p -b", verdict: agreed},
		{line: "p -c", verdict: disagreed, faults: []string{"x", "y"}},
	}
	const gone = "is gone, so take it out of known.txt: "
	want := []string{"disagrees: p -c => x; y", gone + "p -b => x", gone + "p -c => x"}
	for triedAll, want := range map[bool][]string{false: want, true: append(slices.Clip(want), gone+"p -d => x")} {
		if got := known.complaints("p", outcomes, triedAll); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	}
}
