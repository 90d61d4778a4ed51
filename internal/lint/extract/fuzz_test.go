package extract_test

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bashrisk/bashrisk/internal/lint/extract"
)

// kinds has a small file with shell code for each reader, and for each format that a named YAML file can turn out to have.
var kinds = map[string]string{
	".circleci/config.yml":    "jobs:\n a:\n  steps:\n  - run: echo << parameters.a >>\n",
	".claude/commands/a.md":   "!`rm a`\n",
	".codex/config.toml":      "[hooks.a]\ncommand = \"rm a\"\n",
	".cursor/hooks.json":      `{"hooks": {"stop": [{"command": "rm a"}]}}`,
	".gemini/commands/a.toml": "prompt = '!{rm a}'\n",
	".github/workflows/a.yml": "jobs:\n a:\n  steps:\n  - run: rm ${{ github.head_ref }}\n",
	".gitlab-ci.yml":          "a:\n  script: [rm a]\n",
	".travis.yml":             "install: [rm a]\n",
	"AGENTS.md":               "```sh\nrm a\n```\n> ```console\n> $ rm b\n> ```\n",
	"Dockerfile":              "FROM a\nARG A=b\nRUN rm $A\nRUN <<END\nrm c\nEND\n",
	"Makefile":                "A = b\na:\n\trm $(A)\n",
	"Taskfile.yml":            "vars: {A: a}\ntasks:\n  a: rm {{.A}}\n",
	"action.yml":              "runs:\n  steps:\n  - run: rm ${{ inputs.a }}\n",
	"azure-pipelines.yml":     "steps:\n- bash: rm $(A)\n",
	"compose.yml":             "services:\n a:\n  command: sh -c 'rm $$A'\n",
	"justfile":                "b := 'c' + env('D')\na e='f':\n  rm {{b}} {{e}}\n",
	"package.json":            `{"scripts": {"a": "rm \"b\""}}`,
	"play.yml":                "- shell: rm {{ a }}\n",
	"pod.yml":                 "apiVersion: v1\nkind: Pod\nspec:\n containers:\n - args: [sh, -c, rm a]\n",
}

// FuzzReaders demands that all that is said to come from a file lies in it.
func FuzzReaders(f *testing.F) {
	names, dir := slices.Sorted(maps.Keys(kinds)), f.TempDir()
	snippets := func(name, text string) []extract.Snippet {
		found, _ := extract.ReaderFor(name, true).Snippets(filepath.Join(dir, name), text)
		return found
	}
	for i, name := range names {
		if f.Add(uint8(i), kinds[name]); len(snippets(name, kinds[name])) == 0 {
			f.Fatalf("%s has no shell code", name)
		}
	}
	for _, files := range projects(f) {
		for _, file := range files {
			for i, name := range names {
				if filepath.Ext(name) == filepath.Ext(file.Name) && len(snippets(name, string(file.Data))) > 0 {
					f.Add(uint8(i), string(file.Data))
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		check := func(s *extract.Snippet, start, end int) {
			if start < 0 || start > end || end > len(text) {
				t.Fatalf("a part of %q lies at %d to %d", s.Text, start, end)
			}
		}
		for _, s := range snippets(names[int(kind)%len(names)], text) {
			for at := range len(s.Text) {
				start, end, _ := s.Locate(at, at+1)
				check(&s, start, end)
			}
			for _, injection := range s.Injections {
				check(&s, injection.Start, injection.End)
			}
		}
	})
}
