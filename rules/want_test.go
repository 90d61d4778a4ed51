package rules_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
)

// A file in testdata holds scripts, which are read and never run. A line of
// "# ---" parts them. Each finding needs a comment on its line:
//
//	# want RULE `pattern for the message`
var wantComment = regexp.MustCompile("want ([a-z-]+) `([^`]*)`")

const separator = "\n# ---\n"

func TestWantComments(t *testing.T) {
	files, err := filepath.Glob("testdata/*.sh")
	if err != nil || len(files) == 0 {
		t.Fatalf("no test scripts: %v", err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		linesBefore := 0
		for script := range strings.SplitSeq(string(data), separator) {
			result := lint(script + "\n")
			checkWants(t, file, linesBefore, script+"\n", result.Findings)
			checkFixes(t, script+"\n", result)
			linesBefore += strings.Count(script+separator, "\n")
		}
	}
}

func checkWants(t *testing.T, file string, linesBefore int, script string, findings []analyzer.Finding) {
	t.Helper()
	wants := map[int][][]string{}
	for i, line := range strings.Split(script, "\n") {
		wants[i+1] = wantComment.FindAllStringSubmatch(line, -1)
	}
	for _, f := range findings {
		line := 1 + strings.Count(script[:f.Span.Start], "\n")
		at := slices.IndexFunc(wants[line], func(want []string) bool {
			return want[1] == f.Rule.ID && regexp.MustCompile(want[2]).MatchString(f.Message)
		})
		if at < 0 {
			t.Errorf("%s:%d: unexpected %s: %s", file, linesBefore+line, f.Rule.ID, f.Message)
			continue
		}
		wants[line] = slices.Delete(wants[line], at, at+1)
	}
	for line, missing := range wants {
		for _, want := range missing {
			t.Errorf("%s:%d: missing %s", file, linesBefore+line, want[0])
		}
	}
}
