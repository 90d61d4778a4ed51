package interp

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table of assumptions in docs/analysis.md")

func TestAssumptionsAreDocumented(t *testing.T) {
	const page, start, end = "../../../docs/analysis.md", "<!-- assumptions -->\n", "<!-- end -->"
	var table strings.Builder
	table.WriteString("| name | what is taken for granted | complete |\n|---|---|---|\n")
	for _, a := range assumptionTable {
		if !regexp.MustCompile(`^[a-z]+(-[a-z]+)+$`).MatchString(a.Name) || a.Reason == "" || strings.Contains(table.String(), "`"+a.Name+"`") {
			t.Errorf("%+v needs a reason, and a name of its own in kebab case", a)
		}
		complete := "yes"
		if a.Incomplete {
			complete = "no"
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", a.Name, strings.ReplaceAll(a.Reason, "|", `\|`), complete)
	}
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(text), start)
	shown, after, _ := strings.Cut(rest, end)
	if *update {
		if err := os.WriteFile(page, []byte(before+start+table.String()+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if shown != table.String() {
		t.Error("docs/analysis.md is out of date: run go test ./analyzer/internal/interp -run Documented -update")
	}
}
