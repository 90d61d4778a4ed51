package lint_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/lint"
)

// failingLines lints a file in a project of its own, and returns the lines that its warnings and errors cover.
func failingLines(t *testing.T, name, text string) (lines []int) {
	t.Helper()
	linter := newLinter(t)
	linter.Projects = &lint.Projects{}
	path := filepath.Join(t.TempDir(), name)
	if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
		t.Fatal("cannot write ", path)
	}
	source, err := linter.File(path, text, true)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range source.Findings {
		first, last := strings.Count(text[:f.Span.Start], "\n"), strings.Count(text[:f.Span.End], "\n")
		for line := first; f.Severity != analyzer.Info && line <= last; line++ {
			lines = append(lines, line+1)
		}
	}
	return lines
}

func TestCasesFromRealProjects(t *testing.T) {
	file, err := os.Open("../../testdata/field-scripts.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		c := struct {
			ID, File, Script, Repaired string
			Line                       int
			Clean                      bool
		}{File: "s.sh"}
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		if lines := failingLines(t, c.File, c.Script); (c.Clean && lines != nil) || (!c.Clean && !slices.Contains(lines, c.Line)) {
			t.Errorf("%s: got findings on lines %v, want line %d", c.ID, lines, c.Line)
		}
		if lines := failingLines(t, c.File, c.Repaired); lines != nil {
			t.Errorf("%s: the repaired script has findings on lines %v", c.ID, lines)
		}
	}
}

func TestALoopTakesEachFieldOfAListThatGrewUnderTests(t *testing.T) {
	const script = `#!/bin/sh
dirs="/tmp/a /tmp/b"
[ -n "$1" ] && dirs="$dirs /tmp/c"
[ -n "$2" ] && dirs="$dirs LAST"
for dir in $dirs; do
  rm -rf "$dir/$STAGE"
done
`
	for last, want := range map[string][]int{"/tmp/d": nil, "/usr": {6}} {
		if got := failingLines(t, "a.sh", strings.Replace(script, "LAST", last, 1)); !slices.Equal(got, want) {
			t.Errorf("with %s: got lines %v, want %v", last, got, want)
		}
	}
}

func TestZshCanExpandAQuotedTildeLater(t *testing.T) {
	for expansion, want := range map[string][]int{"${~list}": nil, "${list}": {3}} {
		if got := failingLines(t, "a.zsh", "#!/bin/zsh\nlist='~/.list'\necho a > "+expansion+"\n"); !slices.Equal(got, want) {
			t.Errorf("%s: got lines %v, want %v", expansion, got, want)
		}
	}
}
