package guard_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

// A watchedGit notes the paths of each git status, and runs out of time after some.
type watchedGit struct {
	analyzer.Git
	mutex   sync.Mutex
	scopes  []string
	answers int
}

func (g *watchedGit) Output(dir string, args ...string) (string, error) {
	if slices.Contains(args, "status") {
		g.mutex.Lock()
		defer g.mutex.Unlock()
		paths := strings.Join(args[slices.Index(args, "--")+1:], " ")
		if g.scopes = append(g.scopes, strings.ReplaceAll(paths, ":(literal)", "")); len(g.scopes) > g.answers {
			return "", context.DeadlineExceeded
		}
	}
	return g.Git.Output(dir, args...)
}

func (w *world) checkWatched(command string, answers int) (analyzer.Verdict, []string) {
	w.Helper()
	where, err := host.Context(w.project, "")
	w.must(err)
	judge := w.In(where, w.project)
	judge.UseDisk(w.Context(), state.Memory{})
	git := &watchedGit{Git: judge.Where.Git, answers: answers}
	judge.Where.Git = git
	return judge.Check(command).Verdict, git.scopes
}

func newScopedWorld(t *testing.T) *world {
	t.Helper()
	w := newWorld(t)
	w.write("x", "lib/clean/a.go", "lib/edited/a.go", "lib/edited/b.go", "lib/new/a.go", "dist/script.sh")
	w.git("add", ".")
	w.git("commit", "-m", "more")
	w.write("newer", "lib/edited/a.go", "lib/new/notes.md", "lib/build/out.js", "dist/script.sh")
	return w
}

func TestGitIsAskedOnlyAboutThePathsAtStake(t *testing.T) {
	w := newScopedWorld(t)
	for _, c := range []struct {
		command string
		verdict analyzer.Verdict
		scope   string
	}{
		{"rm -rf lib/clean", analyzer.Allow, "lib/clean"},
		{"rm -rf lib/edited", analyzer.Ask, "lib/edited"},
		{"rm -rf lib/new", analyzer.Ask, "lib/new"},
		{"rm -rf lib/build", analyzer.Allow, "lib/build"},
		{"rm -rf dist", analyzer.Ask, "dist"},
		{"rm -rf docs; rm -rf lib/clean; rm -rf src", analyzer.Allow, "docs lib/clean src"},
		{"mv lib/new old && rm -rf old", analyzer.Ask, "lib/new"},
		{"git checkout -- lib/edited/a.go", analyzer.Ask, "lib/edited/a.go"},
		{"git checkout lib/edited/a.go", analyzer.Ask, "lib/edited/a.go"},
		{"git checkout HEAD lib/edited/b.go", analyzer.Allow, "lib/edited/b.go"},
		{"cd lib && git restore edited", analyzer.Ask, "lib/edited"},
		{"git rm -rf lib/edited", analyzer.Ask, "lib/edited"},
		{"git clean -fd lib/new", analyzer.Ask, "lib/new"},
		{"git stash push -u -- lib/edited && git restore lib/edited", analyzer.Allow, "lib/edited"},
		{"git checkout -- '*.go'", analyzer.Ask, ""},
		{"git reset --hard", analyzer.Ask, ""},
	} {
		if verdict, scopes := w.checkWatched(c.command, 9); verdict != c.verdict || !slices.Equal(scopes, []string{c.scope}) {
			t.Errorf("%s: got %v after asking about %q, want %v after %q", c.command, verdict, scopes, c.verdict, c.scope)
		}
	}
}

func TestAStashOfOnePathFailsForAConflictElsewhere(t *testing.T) {
	for name, prepare := range map[string]func(*world){
		"a file that is only meant to be added": func(w *world) { w.git("add", "-N", "lib/new/notes.md") },
		"an unmerged file": func(w *world) {
			w.write("theirs", "docs/guide.md")
			w.git("stash", "push", "docs")
			w.write("ours", "docs/guide.md")
			w.git("commit", "-m", "ours", "docs")
			w.git("read-tree", "-i", "-m", "HEAD~", "HEAD", "stash")
		},
	} {
		w := newScopedWorld(t)
		prepare(w)
		verdict, scopes := w.checkWatched("git stash push -- lib/edited; git restore lib/edited", 9)
		if verdict != analyzer.Ask || slices.Contains(scopes, "") {
			t.Errorf("%s: got %v after asking about %q", name, verdict, scopes)
		}
	}
}

func TestAGitThatRunsOutOfTimeAllowsNoLoss(t *testing.T) {
	w := newScopedWorld(t)
	for _, command := range []string{
		"rm -rf lib/edited", "rm -rf lib/new", "rm -rf dist", "git checkout -- lib/edited/a.go", "git rm -rf lib/edited",
		"git checkout -- docs && git reset --hard", "git checkout -- docs && git checkout -- lib && rm -rf docs",
		"git restore docs && git stash -u && git stash drop", "git rm -r docs && git commit -m less && rm -rf lib/new",
	} {
		_, scopes := w.checkWatched(command, 9)
		for answers := range len(scopes) + 1 {
			if verdict, _ := w.checkWatched(command, answers); verdict != analyzer.Ask {
				t.Errorf("%s: got %v when git answers %d times of %d", command, verdict, answers, len(scopes))
			}
		}
	}
}

func TestAFormatterPutsNoRepositoryAtStake(t *testing.T) {
	w := newScopedWorld(t)
	w.decide("prettier --write .")
	if saved, want := w.saved(), []string{"dist/script.sh", "lib/edited/a.go", "lib/new/notes.md"}; !slices.Equal(saved, want) {
		t.Errorf("a formatter of the work tree: saved %q, want %q", saved, want)
	}
	w.write("newer", "lib/edited/a.go")
	w.decide("prettier --write lib")
	if saved := w.saved(); !slices.Contains(saved, "lib/edited/a.go") || !slices.Contains(saved, "lib/new/notes.md") {
		t.Errorf("a formatter of a folder: saved %q", saved)
	}
	w.write("x", "bin/nested/a.js")
	w.git("-C", "bin/nested", "init")
	w.git("-C", "bin/nested", "commit", "--allow-empty", "-m", "start")
	w.decide("prettier --write bin")
	if saved := w.saved(); !slices.Contains(saved, "bin/tool") || slices.Contains(saved, "bin/nested/.git/HEAD") {
		t.Errorf("a formatter of an ignored folder: saved %q", saved)
	}
	w.decide("find . -type f -exec sed -i s/a/b/ {} +")
	if saved := w.saved(); !slices.Contains(saved, ".git/HEAD") {
		t.Errorf("an edit of every file: saved %q", saved)
	}
}
