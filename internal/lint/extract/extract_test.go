package extract_test

import (
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/lint/extract"
)

func snippetsOf(t *testing.T, name, text string) []extract.Snippet {
	t.Helper()
	snippets, err := extract.ReaderFor(name, true).Snippets(name, text)
	if err != nil || len(snippets) == 0 {
		t.Fatalf("%s: got %d snippets, %v", name, len(snippets), err)
	}
	return snippets
}

func TestCodeIsLocatedInItsFile(t *testing.T) {
	for name, text := range map[string]string{
		"Dockerfile":          "FROM a\nRUN b \\\n  # why\n  && rm target\n",
		"list.dockerfile":     "FROM a\nRUN [\"sh\", \"-c\", \"echo \\\"a\\\"; rm target\"]\n",
		"document.dockerfile": "FROM a\nRUN <<END\nb\nrm target\nEND\n",
		"package.json":        `{"scripts": {"clean": "echo \"\u00e9\"; rm target"}}`,
		"action.yml":          "runs:\n  steps:\n  - run: >\n      echo ${{ inputs.a }};\n      rm target\n",
		".gitlab-ci.yml":      "job:\n  script:\n  - 'echo ''a''; rm target'\n",
		"Makefile":            "A = b\nclean:\n\t@echo $(A) $$c; rm target\n",
		"AGENTS.md":           "> ```console\n> $ rm target\n> gone\n> ```\n",
	} {
		const word = "target"
		snippet := snippetsOf(t, name, text)[0]
		at := strings.Index(snippet.Text, word)
		if at < 0 {
			t.Fatalf("%s: got %q", name, snippet.Text)
		}
		if start, end, ok := snippet.Locate(at, at+len(word)); !ok || text[start:end] != word {
			t.Errorf("%s: got %q", name, text[start:end])
		}
		if _, _, ok := snippet.Locate(0, len("#!")); ok {
			t.Errorf("%s: the shebang is made up, and has a place", name)
		}
	}
}
