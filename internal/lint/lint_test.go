package lint_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/encoding/unicode"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/lint"
	"github.com/bashrisk/bashrisk/internal/report"
	"github.com/bashrisk/bashrisk/rules"
)

func newLinter(tb testing.TB) lint.Linter {
	tb.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		tb.Fatal(err)
	}
	return lint.Linter{Checker: checker}
}

func hostFiles(tb testing.TB) []txtar.File {
	tb.Helper()
	archive, err := txtar.ParseFile("../../testdata/cli/lint_embedded.txtar")
	if err != nil {
		tb.Fatal(err)
	}
	return slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return !strings.HasPrefix(f.Name, "repo/") || len(f.Data) == 0 })
}

func lintSaved(t *testing.T, name, content string) (report.Source, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "- a b", name)
	if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(content), 0o644) != nil {
		t.Fatal("cannot write ", path)
	}
	for source, err := range newLinter(t).Run([]string{path}) {
		if err != nil {
			t.Fatal(err)
		}
		var places []string
		for _, f := range report.Findings(source) {
			places = append(places, fmt.Sprint(f.Rule, f.Line, f.Column))
		}
		return source, strings.Join(places, "; ")
	}
	return report.Source{}, ""
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for _, file := range hostFiles(t) {
		plain, want := lintSaved(t, file.Name, string(file.Data))
		plainFixed, _ := newLinter(t).Fixed(plain)
		for form, saved := range map[string]func(string) string{
			"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
			"a BOM":            func(text string) string { return "\uFEFF" + text },
			"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
			"UTF-16": func(text string) string {
				encoded, _ := utf16.NewEncoder().String(text)
				return encoded
			},
		} {
			source, got := lintSaved(t, file.Name, saved(string(file.Data)))
			if got != want || want == "" {
				t.Errorf("%s with %s\n got: %s\nwant: %s", file.Name, form, got, want)
				continue
			}
			fixed, _ := newLinter(t).Fixed(source)
			saveErr := lint.Save(source.Name, source.Text, fixed.Text)
			if content, _ := os.ReadFile(source.Name); saveErr != nil || string(content) != saved(plainFixed.Text) {
				t.Errorf("%s with %s is fixed as %q, %v", file.Name, form, content, saveErr)
			}
		}
	}
}

func inFormat(t *testing.T, name report.FormatName) string {
	t.Helper()
	linter := newLinter(t)
	const script = "out=$(cd '<é>\x1b ##[x]%' && pwd)\nrm -rf \"$out\"/*\nrm -rf '/\n::a'/../*\n"
	source, err := linter.File("a,b: <\"&\n::error::%.sh", script, true)
	var out strings.Builder
	format := report.NewFormat(name, report.Printer{Out: &out}, linter.Checker.Rules(), "1")
	if format.Add(source); err != nil || format.End() != nil || len(source.Findings) != 2 {
		t.Fatal(err, source.Findings)
	}
	return out.String()
}

func TestTextStaysTextInEveryFormat(t *testing.T) {
	for _, name := range report.FormatNames {
		got := inFormat(t, name)
		var wellFormed bool
		switch name {
		case "gcc":
			wellFormed = strings.Count(got, "\n") == 2
		case "github":
			wellFormed = strings.Count("\n"+got, "\n::error file=internal/lint/a%2Cb%3A <\"&%0A%3A%3Aerror%3A%3A%25.sh,line=") == 2 &&
				strings.Count(got, "\n") == 2
		case "checkstyle":
			var document struct {
				Errors []struct{} `xml:"file>error"`
			}
			wellFormed = xml.Unmarshal([]byte(got), &document) == nil && len(document.Errors) == 2
		default:
			wellFormed = json.Valid([]byte(got))
		}
		if !wellFormed || strings.Contains(got, "\x1b") {
			t.Errorf("%s: %s", name, got)
		}
	}
}

// .ci/run fetches the schema, which is the standard's and not ours to keep.
func TestSARIFFollowsItsSchema(t *testing.T) {
	got := inFormat(t, "sarif")
	for _, part := range []string{`"relatedLocations"`, `"text":"${out:?}"`, `"primaryLocationLineHash"`, `/a,b:%20%3C`} {
		if !strings.Contains(got, part) {
			t.Errorf("no %s in %s", part, got)
		}
	}
	path := os.Getenv("BASHRISK_SARIF_SCHEMA")
	if path == "" {
		t.Skip("not validated: set BASHRISK_SARIF_SCHEMA to the schema's file")
	}
	schema, compileErr := jsonschema.NewCompiler().Compile(path)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(got))
	if err != nil || compileErr != nil {
		t.Fatal(err, compileErr)
	}
	if err := schema.Validate(document); err != nil {
		t.Error(err)
	}
}

func TestAFileThatStandsForTooMuchCodeIsRefused(t *testing.T) {
	long := strings.Repeat("a", 60_000)
	for name, text := range map[string]string{
		"Dockerfile":     "FROM a\n" + "ENV A=" + long[:4000] + "\n" + strings.Repeat("RUN a $A\n", 2000),
		"b.dockerfile":   "FROM a\n" + strings.Repeat("RUN a\n", 20_001),
		"action.yml":     "env: {A: " + long + "}\nruns:\n steps:\n" + strings.Repeat(" - run: $A\n", 100),
		".gitlab-ci.yml": "a: &a [" + long + "]\nb:\n script: [" + strings.Repeat("*a,", 1000) + "]\n",
		"AGENTS.md":      strings.Repeat("```sh\na\n```\n", 20_001),
		"Makefile":       "a:\n" + strings.Repeat("\tb\n", 20_001),
	} {
		if snippets, err := lint.Snippets(name, text, true); err == nil {
			t.Errorf("%s: got %d snippets", name, len(snippets))
		}
	}
}

func FuzzFile(f *testing.F) {
	files, linter := hostFiles(f), newLinter(f)
	for i, file := range files {
		f.Add(uint8(i), string(file.Data))
	}
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		source, err := linter.File(files[int(kind)%len(files)].Name, text, true)
		if err != nil {
			return
		}
		for _, finding := range source.Findings {
			if finding.Span.Start > finding.Span.End || finding.Span.End > len(text) {
				t.Fatalf("%s lies at %v", finding.Message, finding.Span)
			}
		}
		linter.Fixed(source)
	})
}
