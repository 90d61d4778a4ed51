package guard_test

import (
	"os"
	"testing"
)

func TestAFailedLookAtIgnoredFilesAsks(t *testing.T) {
	w := newWorld(t)
	w.git("checkout", "-b", "other")
	w.git("add", "-f", "data")
	w.git("commit", "-m", "other")
	w.git("checkout", "-")
	w.git("worktree", "add", "--detach", "trees/spare")
	w.expect(`
		allow git checkout other
		allow git worktree remove trees/spare
		allow git checkout "$(cat branch)"
		allow git checkout --recurse-submodules other
		allow git stash apply "$(cat stash)"
		allow git pull && git checkout other
		allow git fetch && git switch topic && git merge other && git rebase other
		allow make && git stash && git checkout other && git stash pop
		allow cd "$(git rev-parse --show-toplevel)" && git checkout other
		allow for d in */; do git -C "$d" checkout other; done
		allow git apply fix.patch && git cherry-pick other`)

	w.write("rows", "data/shop.db", "trees/spare/data/shop.db")
	for _, index := range []string{"/.git/index", "/.git/worktrees/spare/index"} {
		w.must(os.WriteFile(w.project+index, []byte("broken"), 0o644))
	}
	w.expect(`
		ask   git checkout other => cannot be told
		ask   git worktree remove trees/spare => cannot be told
		allow git checkout -b fresh`)
}
