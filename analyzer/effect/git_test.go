package effect

import "testing"

func TestTheFilesOfGit(t *testing.T) {
	type role struct{ isHistory, isRun bool }
	for file, want := range map[string]role{
		"/p/.git/HEAD":                       {isHistory: true},
		"/p/.git/objects/ab/*":               {isHistory: true},
		"/p/.git/refs/heads/config":          {isHistory: true},
		"/p/.git/hooks":                      {isRun: true},
		"/p/.git/hooks/pre-commit":           {isRun: true},
		"/p/.git/modules/a/config":           {isRun: true},
		"/p/.git/config.worktree":            {isRun: true},
		"/p/.git/hooks/pre-commit.sample":    {},
		"/p/.git/logs/refs/heads/hooks/a":    {},
		"/p/.git/refs/heads/main.lock":       {},
		"/p/.git/objects/.DS_Store":          {},
		"/p/.git/index":                      {},
		"/p/.git":                            {},
		"/p/.github/hooks/config":            {},
		"/p/hooks/.github/a/.git/FETCH_HEAD": {},
	} {
		if got := (role{IsGitHistory(file), IsRunByGit(file)}); got != want {
			t.Errorf("%s has the role %+v, not %+v", file, got, want)
		}
	}
}
