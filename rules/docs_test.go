package rules_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/report"
)

var update = flag.Bool("update", false, "write the rule pages in docs")

const (
	docsDir   = "../docs"
	generated = "<!-- Generated from the rules by `go test ./rules -update`. -->\n"
)

// The pages show what each example really gives, so they cannot drift.
func TestRulePages(t *testing.T) {
	pages := map[string]string{filepath.Join(docsDir, "rules.md"): indexPage()}
	for _, rule := range checker.Rules() {
		pages[filepath.Join(docsDir, "rules", rule.ID+".md")] = rulePage(rule)
	}
	existing, err := filepath.Glob(filepath.Join(docsDir, "rules", "*"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range existing {
		if pages[path] == "" {
			t.Errorf("%s describes no rule; delete it", path)
		}
	}
	for path, want := range pages {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
			t.Errorf("%s is out of date; run go test ./rules -update", path)
		}
	}
}

var markdownEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "|", `\|`, "$", `\$`, "~", `\~`, "[", `\[`)

func indexPage() string {
	var page strings.Builder
	page.WriteString(generated + "# Rules\n\n`bashrisk rules` prints this list, and `bashrisk rules ID` one page. " +
		"A finding that would do critical harm, such as wiping a home or a disk, is an error whatever its rule's severity.\n")
	for _, section := range []struct {
		class        analyzer.Class
		title, intro string
	}{
		{analyzer.Hazard, "Hazards", "Code that may do something other than what was meant. `check` and the hook apply all of these. " +
			"`lint` shows [those that a maintainer would fix](lint.md#what-fails-a-run)."},
		{analyzer.Action, "Actions", "Code that does what it says, which is risky. `check` and the hook apply all of these. " +
			"`lint` takes a script's author to mean them. It shows only a critical one that looks like a mistake, and the rest with `--all`."},
		{analyzer.Input, "Input", "Source that could not be read as it is."},
	} {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n| rule | severity | reports |\n|---|---|---|\n", section.title, section.intro)
		for _, rule := range checker.Rules() {
			if rule.Class == section.class {
				fmt.Fprintf(&page, "| [%s](rules/%[1]s.md) | %s | %s |\n", rule.ID, rule.Severity, markdownEscapes.Replace(rule.Summary()))
			}
		}
	}
	return page.String()
}

var sectionOf = map[analyzer.Class]string{analyzer.Hazard: "hazards", analyzer.Action: "actions", analyzer.Input: "input"}

func rulePage(rule *analyzer.Rule) string {
	var page strings.Builder
	fmt.Fprintf(&page, "%s# %s\n\nReports %s. Class: [%s](../rules.md#%s). Severity: %s.\n\n%s\n\nFix: %s.\n", generated, rule.ID,
		markdownEscapes.Replace(rule.Summary()), rule.Class, sectionOf[rule.Class], rule.Severity,
		markdownEscapes.Replace(rule.Explanation()), markdownEscapes.Replace(rule.Advice))
	if len(rule.Bad) == 0 {
		return page.String()
	}
	page.WriteString("\n## Reported\n")
	for _, bad := range rule.Bad {
		result := analyze(rule, bad)
		result.Findings = findingsOf(rule, result)
		var output strings.Builder
		report.Printer{Out: &output}.Reasons(report.Source{Result: result})
		fmt.Fprintf(&page, "\n%s\n```text\n%s```\n", fenced(bad), &output)
	}
	page.WriteString("\n## Not reported\n")
	for _, good := range rule.Good {
		fmt.Fprintf(&page, "\n%s", fenced(good))
	}
	return page.String()
}

func fenced(example string) string {
	return "```sh\n" + strings.ReplaceAll(strings.TrimSuffix(example, "\n"), "\r", "␍") + "\n```\n"
}
