package develop_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/rules"
)

// A project is its files by name.
type project map[string]string

// outcome names what a command deletes in /x, with a ? where it only may, and ends in "cut" if the plan stopped short.
func (p project) outcome(t *testing.T, command string) string {
	t.Helper()
	disk := fstest.MapFS{}
	for name, text := range p {
		disk["home/dev/project/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	result := checker.Check(command, analyzer.Context{Home: "/home/dev", Workspace: "/home/dev/project", Disk: disk})
	var words []string
	for _, e := range result.Effects {
		if name, found := strings.CutPrefix(e.Target.Path, "/x/"); found && e.Kind == effect.Delete {
			if e.Certainty != effect.Will {
				name += "?"
			}
			words = append(words, name)
		}
	}
	if slices.ContainsFunc(result.Effects, func(e effect.Effect) bool { return e.Traits.Has(effect.PastLimit) }) {
		words = append(words, "cut")
		if result.Verdict == analyzer.Allow {
			t.Errorf("%s: a plan that stopped short is allowed", command)
		}
	}
	return strings.Join(slices.Compact(words), " ")
}

// saved returns the project as another editor would have saved it.
func (p project) saved(rewrite func(string) string) project {
	other := project{}
	for name, text := range p {
		other[name] = rewrite(text)
	}
	return other
}

// In testdata/tasks.txt, "== title" starts a project and "-- name" a file of it. "$ command => outcome" is a case.
func TestTasksAreFollowed(t *testing.T) {
	text, err := os.ReadFile("testdata/tasks.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range strings.Split("\n"+string(text), "\n== ")[1:] {
		cases := strings.Split(strings.TrimSpace(block), "\n$ ")
		files := strings.Split(cases[0], "\n-- ")
		clean := project{}
		for _, file := range files[1:] {
			name, content, _ := strings.Cut(file, "\n")
			clean[name] = content + "\n"
		}
		for form, p := range map[string]project{
			"clean":       clean,
			"BOM":         clean.saved(func(text string) string { return "\uFEFF" + text }),
			"CRLF":        clean.saved(strings.NewReplacer("\n", "\r\n").Replace),
			"blank lines": clean.saved(strings.NewReplacer("\\\n", "\\\n", "\n", "\n\n  \n").Replace),
		} {
			for _, line := range cases[1:] {
				command, want, _ := strings.Cut(line, " =>")
				if got := p.outcome(t, command); got != strings.TrimSpace(want) {
					t.Errorf("%s, %s: %s\n got: %s\nwant:%s", files[0], form, command, got, want)
				}
			}
		}
	}
}

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestNoLimitHidesARecipe(t *testing.T) {
	for title, c := range map[string]struct{ file, text, command, want string }{
		"long chain":       {"Makefile", numbered(2000, "t%d: t%d\n") + "t2000:\n\trm /x/a\n", "make", "a"},
		"many commands":    {"Makefile", "a:\n" + strings.Repeat("\ttrue\n", 4001) + "\trm /x/a\n", "make", "a"},
		"deep variables":   {"Makefile", numbered(100, "V%d = $(V%d)\n") + "V100 = a\na:\n\trm /x/$(V0)\n", "make", "a"},
		"deeper variables": {"Makefile", numbered(1000, "V%d = $(V%d)\n") + "V1000 = rm /x/a\na:\n\t$(V0)\n", "make", "cut"},
		"long value":       {"Makefile", "A := a\n" + strings.Repeat("A := $(A)$(A)\n", 30) + "a:\n\ttrue\n", "make", "cut"},
		"endless include":  {"Makefile", "include Makefile\n", "make", "cut"},
		"too much work":    {"Makefile", "A := " + strings.Repeat("a ", 9000) + "\n$(foreach a,$A,$(foreach b,$A,))\n", "make", "cut"},
		"chain of recipes": {"justfile", numbered(200, "t%d: t%d\n") + "t200:\n  rm /x/a\n", "just", "a"},
		"longer chain":     {"justfile", numbered(1000, "t%d: t%d\n") + "t1000:\n  rm /x/a\n", "just", "cut"},
		"many lines":       {"justfile", "a:\n" + strings.Repeat("  true\n", 4001) + "  rm /x/a\n", "just", "a"},
		"many patterns":    {"package.json", `{"scripts": {"a": "rm /x/a"}}`, "run-s " + strings.Repeat("b ", 100) + "a", "a"},
		"deep folder":      {"package.json", `{"scripts": {"a": "rm /x/a"}}`, "cd " + strings.Repeat("a/", 20) + " && npm run a", "a"},
	} {
		if got := (project{c.file: c.text}).outcome(t, c.command); got != c.want {
			t.Errorf("%s: got %q, want %q", title, got, c.want)
		}
	}
}
