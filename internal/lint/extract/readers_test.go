package extract_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/lint"
	"github.com/bashrisk/bashrisk/internal/lint/extract"
	"github.com/bashrisk/bashrisk/internal/report"
	"github.com/bashrisk/bashrisk/rules"
)

// projects are small ones in which "want RULE" ends each line that has a finding. Files under named/ are read only when named.
func projects(tb testing.TB) map[string][]txtar.File {
	tb.Helper()
	paths, err := filepath.Glob("testdata/readers/*.txtar")
	if err != nil || len(paths) == 0 {
		tb.Fatal(paths, err)
	}
	all := map[string][]txtar.File{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		all[filepath.Base(path)] = archive.Files
	}
	return all
}

func linterOfAllRules(tb testing.TB) lint.Linter {
	tb.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		tb.Fatal(err)
	}
	return lint.Linter{Checker: checker}
}

// findingsIn saves a project and returns the findings in it, and those that it should have.
func findingsIn(t *testing.T, files []txtar.File, saved func(string) string) (got, want []string) {
	t.Helper()
	t.Chdir(t.TempDir())
	var paths []string
	for _, file := range append(files, txtar.File{Name: ".git/HEAD"}) {
		if os.MkdirAll(filepath.Dir(file.Name), 0o755) != nil || os.WriteFile(file.Name, []byte(saved(string(file.Data))), 0o644) != nil {
			t.Fatal("cannot write ", file.Name)
		}
		if strings.HasPrefix(file.Name, "named/") {
			paths = append(paths, file.Name)
		}
		for i, line := range strings.Split(string(file.Data), "\n") {
			if _, rule, isMarked := strings.Cut(line, " want "); isMarked {
				want = append(want, fmt.Sprintf("%s:%d %s", file.Name, i+1, rule))
			}
		}
	}
	for source, err := range linterOfAllRules(t).Run(append(paths, ".")) {
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range report.Findings(source) {
			got = append(got, fmt.Sprintf("%s:%d %s", filepath.ToSlash(source.Name), f.Line, f.Rule))
		}
	}
	return got, want
}

func TestFindingsInEachKindOfFile(t *testing.T) {
	for name, files := range projects(t) {
		for form, saved := range map[string]func(string) string{
			"plain":        func(text string) string { return text },
			"CRLF and BOM": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(name+" "+form, func(t *testing.T) {
				got, want := findingsIn(t, files, saved)
				for _, finding := range got {
					if !slices.Contains(want, finding) {
						t.Error("false:", finding)
					}
				}
				for _, finding := range want {
					if !slices.Contains(got, finding) {
						t.Error("missed:", finding)
					}
				}
			})
		}
	}
}

func TestAWordIsLocatedPastWhatIsFilledInAndEscaped(t *testing.T) {
	const steps = "runs:\n  steps:\n"
	for _, c := range []struct{ name, text string }{
		{"action.yml", "name: \"a\u2028b\u2029c\u0085d\"\n" + steps + "  - run: rm target\n  - run: rm other\n  - run: a\n  - run: b\n"},
		{"action.yml", "# a\rname: a\n" + steps + "  - run: |\n      rm target\n"},
		{"action.yml", steps + "  - run: &tar !!str \"echo \\U0001F600 '${{ a }}'; rm target\"\n"},
		{"Taskfile.yml", "vars: {A: a b c}\ntasks:\n  a: echo {{- .A -}} {{if .A}}a{{else}}target{{end}}; rm target\n"},
		{".circleci/config.yml", "jobs:\n a:\n  steps:\n  - run: echo << parameters.a >>; rm target\n"},
		{"azure-pipelines.yml", "steps:\n- bash: echo $(Build.BuildId); rm target\n"},
		{".travis.yml", "install: [a, rm target]\n"},
		{"compose.yml", "services:\n a:\n  command: >\n   sh -c \"echo \\\"$$A\\\" ${B:-${C}};\n   rm target\"\n"},
		{"pod.yml", "apiVersion: v1\nkind: Pod\nspec:\n containers:\n - args: [sh, -c, 'echo $$ ''a''; rm target']\n"},
		{"play.yml", "- shell: chdir=/a echo {{ a }}; rm target\n"},
		{".cursor/hooks.json", `{"hooks": {"stop": [{"command": "echo \ud83d\ude00 \"a\"; rm target"}]}}`},
		{".codex/config.toml", "[hooks.a]\ncommand = \"\"\"\necho \\\"a\\\"; rm target\"\"\"\n"},
		{".claude/commands/a.md", "é !`rm target`\n"},
	} {
		snippet := snippetsOf(t, c.name, c.text)[0]
		at := strings.LastIndex(snippet.Text, "target")
		start, end, ok := snippet.Locate(max(at, 0), at+len("target"))
		if want := strings.LastIndex(c.text, "target"); at < 0 || !ok || start != want || end != want+len("target") {
			t.Errorf("%s: %q is at %d to %d, not at %d", c.name, snippet.Text, start, end, want)
		}
	}
}

func TestAnInjectionNamesItsSourceAndCoversItsExpression(t *testing.T) {
	const text = "env:\n  T: ${{ github.head_ref }}\nruns:\n  steps:\n  - run: echo a${{ env.T }}b\n"
	start := strings.Index(text, "${{ env")
	want := []extract.Injection{{Start: start, End: start + len("${{ env.T }}"), Source: "github.head_ref (through env.T)"}}
	if got := snippetsOf(t, "action.yml", text)[0].Injections; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFixIsSpelledAsItsFileNeeds(t *testing.T) {
	const service = "services:\n a:\n  command: "
	for _, c := range []struct{ name, text, want string }{
		{"compose.yml", service + `[sh, -c, 'rm -rf "$$A"/*']`, `"$${A:?}"`},
		{".cursor/hooks.json", `{"hooks": {"stop": [{"command": "rm -rf \"$A\"/*"}]}}`, `\"${A:?}\"`},
		// What the runner fills in is not the shell's to check.
		{"compose.yml", service + `[sh, -c, 'rm -rf "${A}"/*']`, `'rm -rf "${A}"/*'`},
		{"action.yml", "runs:\n steps:\n - run: rm -rf \"${{ inputs.a }}\"/*\n", `rm -rf "${{ inputs.a }}"/*`},
	} {
		linter := linterOfAllRules(t)
		source, err := linter.File(filepath.Join(t.TempDir(), c.name), c.text, true)
		if fixed, _ := linter.Fixed(source); err != nil || len(source.Findings) == 0 || !strings.Contains(fixed.Text, c.want) {
			t.Errorf("%s: got %q, %v", c.name, fixed.Text, err)
		}
	}
}

func TestAFileWithoutShellHasNoSnippets(t *testing.T) {
	for name, text := range map[string]string{
		"empty.yml":    "",
		"list.yml":     "- a\n- [b]\n",
		"settings.yml": "a: {b: c}\n---\ntext\n",
		"action.yml":   "runs:\n  steps:\n  - {shell: pwsh, run: dir}\n  - run:\n",
		"compose.yml":  "services: {a: {command: npm start}}\n",
		"notes.md":     "```python\na\n```\n```sh\n```\n",
		"data.json":    `[1, {"command": "a"}]`,
		"blank.json":   "\n",
		"package.json": "",
		"Cargo.toml":   "[package]\nname = 'a'\n",
	} {
		if snippets, err := extract.ReaderFor(name, true).Snippets(name, text); len(snippets) > 0 || err != nil {
			t.Errorf("%s: got %v, %v", name, snippets, err)
		}
	}
}

func TestANamedFileThatIsNotValidIsAnError(t *testing.T) {
	for name, want := range map[string]string{
		"Taskfile.yml": "not valid YAML: line 2", ".cursor/hooks.json": "not valid JSON: line 2", ".codex/config.toml": "not valid TOML: line 2",
	} {
		if _, err := extract.ReaderFor(name, true).Snippets(name, "\n{a: ["); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestDefinitionsThatReferToThemselvesEnd(t *testing.T) {
	const bug = "rm -rf $A/*"
	var doubling strings.Builder
	for i := range 100 {
		fmt.Fprintf(&doubling, "  V%d: '{{.V%d}}{{.V%[2]d}}a'\n", i+1, i)
	}
	for name, text := range map[string]string{
		".gitlab-ci.yml": "variables: {B: $C, C: $B}\na: &a\n  <<: *a\n  extends: a\n" +
			"  script: ['" + bug + " $B', !reference [a, script]]\n",
		".github/workflows/a.yml": "jobs:\n a:\n  strategy: {matrix: {m: ['${{ matrix.m }}']}}\n" +
			"  steps:\n  - run: " + bug + " ${{ matrix.m }} ${{ needs.a.outputs.b }}\n",
		"azure-pipelines.yml": "jobs: &a\n- pool: a\n  steps: [bash: " + bug + "]\n  jobs: [{pool: b, jobs: *a}]\n",
		"Taskfile.yml":        "vars:\n" + doubling.String() + "tasks:\n  a: " + bug + " {{.V100}}\n",
	} {
		if got := snippetsOf(t, name, text)[0].Text; !strings.Contains(got, bug) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
