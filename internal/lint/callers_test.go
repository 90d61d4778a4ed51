package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bashrisk/bashrisk/internal/lint"
)

const manyCallers = 50

// hubProject makes the working directory a project in which many scripts call one library. Each of its functions
// is harmless by itself, and one late script passes it an empty value.
func hubProject(t *testing.T, lastScripts ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	files := map[string]string{
		".git/HEAD": "",
		"lib.sh":    "common() {\n  rm -rf \"$1\"/*\n}\nrare() {\n  rm -rf \"$1\"/*\n}\n",
	}
	for i := range manyCallers {
		files[fmt.Sprintf("a%02d.sh", i)] = "#!/bin/bash\n. ./lib.sh\ncommon /tmp/build\n"
	}
	for i, call := range lastScripts {
		files[fmt.Sprintf("z%d.sh", i)] = "#!/bin/bash\n. ./lib.sh\n" + call + "\n"
	}
	for name, text := range files {
		if os.MkdirAll(filepath.Dir(name), 0o755) != nil || os.WriteFile(name, []byte(text), 0o644) != nil {
			t.Fatal("cannot write ", name)
		}
	}
}

// blamedCallers returns the scripts that cause a finding in the library, and how many callers were left out.
func blamedCallers(t *testing.T, paths ...string) (callers []string, leftOut int) {
	t.Helper()
	linter := newLinter(t)
	linter.Projects = &lint.Projects{}
	for source, err := range linter.Run(paths) {
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range source.Findings {
			if source.Name == "lib.sh" && f.Caller != nil {
				callers = append(callers, f.Caller.File)
			}
		}
	}
	return callers, linter.Projects.CallersLeftOut()["lib.sh"]
}

func TestALibraryAloneIsWalkedFromASampleOfItsCallers(t *testing.T) {
	hubProject(t, `common "$UNSET_A"`, `rare "$UNSET_B"`)
	const sampled, all = 32, manyCallers + 2
	for _, c := range []struct {
		paths, callers []string
		leftOut        int
	}{
		{[]string{"lib.sh"}, []string{"z1.sh"}, all - sampled}, // each function has a caller in the sample
		{[]string{"lib.sh", "z0.sh"}, []string{"z0.sh", "z1.sh"}, all - sampled - 1},
		{[]string{"."}, []string{"z0.sh", "z1.sh"}, 0},
	} {
		if callers, leftOut := blamedCallers(t, c.paths...); !slices.Equal(callers, c.callers) || leftOut != c.leftOut {
			t.Errorf("%v: got %v with %d left out, want %v with %d", c.paths, callers, leftOut, c.callers, c.leftOut)
		}
	}
}
