package report

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
)

// The values are those that upload-sarif gives for these texts.
func TestLineHashesAreGitHubs(t *testing.T) {
	text := strings.Repeat("rm -rf /etc\n", 13) + "\trm  -rf /usr # é😀\n"
	want := map[int]string{1: "8698cb5dff9552fa:1", 4: "8698cb5dff9552fa:4", 5: "8698cb5dffa1adb5:1", 14: "52352df52d7a3537:1"}
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		got := lineHashes(strings.ReplaceAll(text, "\n", ending))
		for line, hash := range want {
			if got[line-1] != hash {
				t.Errorf("line %d, with %q: got %s, want %s", line, ending, got[line-1], hash)
			}
		}
	}
	if got := lineHashes("rm -rf /etc"); !slices.Equal(got, []string{"25c06eae9863afb2:1"}) {
		t.Errorf("without a final newline: got %q", got)
	}
}

func TestSARIFKeepsTheWorstOfTooManyResults(t *testing.T) {
	rule := &analyzer.Rule{ID: "a", Severity: analyzer.Warning, Analyzer: &analysis.Analyzer{Doc: "a\n\nb"}}
	findings := slices.Repeat([]analyzer.Finding{{Rule: rule, Severity: analyzer.Warning, Message: "usual"}}, MaxSARIFResults-1)
	findings = append(findings,
		analyzer.Finding{Rule: rule, Severity: analyzer.Info, Message: "least"},
		analyzer.Finding{Rule: rule, Severity: analyzer.Error, Message: "worst"})
	var out strings.Builder
	format := NewFormat(SARIF, Printer{Out: &out}, []*analyzer.Rule{rule}, "1")
	format.Add(NewSource("a.sh", "a\n", findings))
	var document struct {
		Runs []struct {
			Results     []struct{ Message sarifText }
			Invocations []sarifInvocation
		}
	}
	if err := format.End(); err != nil || json.Unmarshal([]byte(out.String()), &document) != nil {
		t.Fatal(err)
	}
	run := document.Runs[0]
	if len(run.Results) != MaxSARIFResults || run.Results[0].Message.Text != "worst" || strings.Contains(out.String(), "least") {
		t.Errorf("got %d results, the first %v", len(run.Results), run.Results[0])
	}
	if got := run.Invocations[0].Notifications[0].Message.Text; !strings.HasPrefix(got, "left out 1 of 25001 findings") {
		t.Errorf("got %q", got)
	}
}
