package gitdir

import "testing"

func TestRoleOf(t *testing.T) {
	for file, want := range map[string]Role{
		"/p/.git/HEAD":                       History,
		"/p/.git/objects/ab/*":               History,
		"/p/.git/refs/heads/config":          History,
		"/p/.git/hooks":                      Runs,
		"/p/.git/hooks/pre-commit":           Runs,
		"/p/.git/modules/a/config":           Runs,
		"/p/.git/config.worktree":            Runs,
		"/p/.git/hooks/pre-commit.sample":    Other,
		"/p/.git/logs/refs/heads/hooks/a":    Other,
		"/p/.git/refs/heads/main.lock":       Other,
		"/p/.git/objects/.DS_Store":          Other,
		"/p/.git/index":                      Other,
		"/p/.git":                            Other,
		"/p/.github/hooks/config":            Other,
		"/p/hooks/.github/a/.git/FETCH_HEAD": Other,
	} {
		if got := RoleOf(file); got != want {
			t.Errorf("%s has the role %d, not %d", file, got, want)
		}
	}
}
