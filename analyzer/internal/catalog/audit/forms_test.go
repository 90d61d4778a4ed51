package audit

import (
	"os"
	"strings"
	"testing"
)

// slot is where a form takes the options.
const slot = "{}"

// A form is the arguments of a call that the program accepts. An option that it refuses is tried in the next alternative.
type form struct {
	user         string
	alternatives []string
}

// hints are what testdata/forms.txt says.
type hints struct {
	forms map[string][]form
	// values are by the program and the option.
	values map[string]string
	// skipped has the reason why a program is not run.
	skipped map[string]string
}

// linesOf returns the lines of a file in testdata, without comments.
func linesOf(t *testing.T, name string) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

func readHints(t *testing.T) hints {
	t.Helper()
	h := hints{map[string][]form{}, map[string]string{}, map[string]string{}}
	for _, line := range linesOf(t, "forms.txt") {
		kind, rest, _ := strings.Cut(line, " ")
		names, text, found := strings.Cut(rest, ":")
		if text = strings.TrimSpace(text); !found {
			t.Fatalf("forms.txt: no colon in %q", line)
		}
		for name := range strings.SplitSeq(names, ",") {
			switch name = strings.TrimSpace(name); kind {
			case "dev", "root":
				h.forms[name] = append(h.forms[name], form{kind, strings.Split(text, " ;; ")})
			case "values":
				for pair := range strings.SplitSeq(text, " ;; ") {
					option, value, _ := strings.Cut(pair, " ")
					h.values[name+" "+option] = value
				}
			case "skip":
				h.skipped[name] = text
			default:
				t.Fatalf("forms.txt: %q is no kind of line", kind)
			}
		}
	}
	return h
}

func (h hints) formsOf(u use) []form {
	if forms := h.forms[u.words]; forms != nil {
		return forms
	}
	return []form{{"dev", []string{u.plainForm()}}}
}

func (u use) line(alternative, options string) string {
	program := u.words
	if program == "time" || program == "kill" { // or bash would take them for its own
		program = "/usr/bin/" + program
	}
	return strings.Join(strings.Fields(program+" "+strings.Replace(alternative, slot, options, 1)), " ")
}
