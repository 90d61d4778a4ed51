package propose_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/guard/propose"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/rules"
)

func load(t *testing.T, text string) config.Policy {
	t.Helper()
	checker, err := analyzer.New(rules.All()...)
	file := filepath.Join(t.TempDir(), "policy.toml")
	if err = errors.Join(err, os.WriteFile(file, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
	set, err := config.Loader{Checker: checker, Named: file}.Load(effect.Layout{Home: "/home/dev", Workspace: "/shop"})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return set.Policies[0]
}

func TestWhatARepositoryShows(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"db/migrate/1.rb": "", "api/migrations/env.py": "", "api/migrations/versions/1.py": "", "node_modules/a/migrations/1.js": "",
		"data/a.csv": "", "[a]/uploads/a.png": "", "store/data/data.go": "", "src/data/a.json": "",
		"k8s/overlays/prod-us/a.yaml": "namespace: shop-prod\n# namespace: old-prod\nname: a-prod\ncontext: non-prod\nimage: products\n",
		".env.production":             "HOST=secret-prod\n", "docs/production.md": "--context docs-prod",
		"Makefile":     "release := 1\ndeploy: build\n\tkubectl --context=prod-eu apply\nrelease-notes:\nbuild:\n",
		"package.json": `{"scripts": {"deploy:web": "a", "test": "b"}}`,
	} {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []string{
		"init -b main", "-c user.name=a -c user.email=a@a.test commit --allow-empty -m a", "branch release/1", "branch feature",
		"update-ref refs/remotes/origin/next HEAD", "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/next",
	} {
		if output, err := exec.Command("git", append([]string{"-C", root}, strings.Fields(step)...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	got, want := propose.Look(t.Context(), root), &propose.Survey{
		Branches: []string{"main", "next", "release/*"}, Production: []string{"prod-eu", "prod-us", "production", "shop-prod"},
		Migrations: []string{"api/migrations/versions", "db/migrate"}, Data: []string{"[a]/uploads", "data"},
		Deployments: []string{"make deploy", "npm run deploy:web"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf(" got: %+v\nwant: %+v", got, want)
	}
	policy := load(t, got.Policy())
	if policy.Paths.Protected[2] != `/shop/\[a\]/uploads` || len(policy.Commands.Ask) != 2 || len(policy.Production) != 4 {
		t.Errorf("got %+v", policy)
	}
}

func TestAnEmptyProjectGetsExamplesThatWorkOnceUncommented(t *testing.T) {
	text := propose.Look(t.Context(), t.TempDir()).Policy()
	if policy := load(t, text); len(policy.Paths.Protected)+len(policy.Branches.Protected)+len(policy.Production) > 0 {
		t.Errorf("it sets something:\n%s", text)
	}
	policy := load(t, strings.NewReplacer("# [", "[", "# pro", "pro", "# ask", "ask").Replace(text))
	if len(policy.Paths.Protected)*len(policy.Branches.Protected)*len(policy.Production)*len(policy.Commands.Ask) != 1 {
		t.Errorf("got %+v", policy)
	}
}

// isInsertion reports whether after is before with one piece put in.
func isInsertion(before, after string) bool {
	same := 0
	for same < len(before) && same < len(after) && before[same] == after[same] {
		same++
	}
	return strings.HasSuffix(after[same:], before[same:])
}

func TestThePreCommitEntryKeepsEveryByte(t *testing.T) {
	const other = "repo: meta\n%  hooks: [{id: identity}]"
	for _, before := range []string{
		"", "# only a comment", "fail_fast: true", "repos:", "repos: # none\nfail_fast: true\n", "repos: []\n", "---\nrepos: [{repo: meta}]",
		"repos:\n- " + strings.ReplaceAll(other, "%", "") + "\nci: {}\n", "repos:\n-   repo: meta\n    hooks: []",
		"\uFEFF# mine\r\nrepos:\r\n\r\n    # first - of all\r\n    - repo: meta\r\n", `{"repos": [{"repo": "meta"}]}`,
	} {
		changed, err := propose.WithPreCommitEntry([]byte(before))
		after := string(changed)
		mixesEndings := strings.Contains(before, "\r") && strings.Count(after, "\n") != strings.Count(after, "\r\n")
		if err != nil || !isInsertion(before, after) || mixesEndings {
			t.Errorf("%q: got %q, %v", before, after, err)
		}
		if _, err := propose.WithPreCommitEntry(changed); !errors.Is(err, propose.ErrHasEntry) {
			t.Errorf("%q: the second time, got %v", before, err)
		}
	}
	for _, before := range []string{"repos: [", "- repo: meta", "repos: 3", "\xff\xfer\x00", "a: &a []\nrepos: *a\n", "{}"} {
		if after, err := propose.WithPreCommitEntry([]byte(before)); err == nil {
			t.Errorf("%q: got %q", before, after)
		}
	}
}

func FuzzPreCommitEntry(f *testing.F) {
	f.Add("# a\nrepos:\n  - repo: meta\n    hooks: []\n")
	f.Add("repos: []\r\n")
	f.Fuzz(func(t *testing.T, before string) {
		if after, err := propose.WithPreCommitEntry([]byte(before)); err == nil && !isInsertion(before, string(after)) {
			t.Errorf("got %q", after)
		}
	})
}
