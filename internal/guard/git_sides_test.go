package guard_test

import (
	"os/exec"
	"slices"
	"testing"
)

func TestTakingASideLosesWorkOnlyOutsideAConflict(t *testing.T) {
	w := newWorld(t)
	w.git("checkout", "-b", "other")
	w.write("theirs", "docs/guide.md")
	w.git("commit", "-am", "theirs")
	w.git("checkout", "-")
	w.write("ours", "docs/guide.md")
	w.git("commit", "-am", "ours")
	w.write("edited", "src/a.go")
	const table = `
		ask   git checkout --ours src/a.go
		ask   git restore -3 src => src/a.go
		ask   git checkout --theirs -- . => src/a.go
		allow git checkout --theirs docs/guide.md && git add docs
		allow git restore --ours docs`
	w.expect(table + "\n allow git merge other; git checkout --theirs docs/guide.md")

	merge := exec.CommandContext(t.Context(), "git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "merge", "other")
	if merge.Dir = w.project; merge.Run() == nil {
		t.Fatal("the merge has no conflict")
	}
	w.expect(table)
	w.write("half resolved", "docs/guide.md")
	w.call("git checkout --theirs docs/guide.md", func() { w.git("checkout", "--theirs", "docs/guide.md") })
	if saved := w.saved(); !slices.Contains(saved, "docs/guide.md") {
		t.Errorf("saved %q", saved)
	}
}

func TestTakingBackADiffOfTheWorkTreeLosesWork(t *testing.T) {
	w := newWorld(t)
	w.write("staged", "docs/guide.md")
	w.git("add", "docs")
	w.expect("allow git diff | git apply -R")
	w.write("edited", "src/a.go")
	w.expect(`
		ask   git diff | git apply -R => src/a.go
		ask   git diff HEAD src | git apply --reverse => src/a.go
		ask   git diff > /tmp/p.diff && git apply -R /tmp/p.diff => src/a.go
		allow git diff docs | git apply -R
		allow git diff | git apply -R --check`)
}
