package disk

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host"
)

// A Git is the one on PATH, as an analyzer.Git.
type Git struct{ ctx context.Context }

// NewGit returns a Git that gives up when ctx ends.
func NewGit(ctx context.Context) Git { return Git{ctx} }

// Output runs git in a folder.
func (g Git) Output(dir string, args ...string) (string, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return "", err
	}
	// A repository of dotfiles does not make the whole home a project.
	for root, found := host.RepositoryRoot(dir); found && root != filepath.Dir(root); root, found = host.RepositoryRoot(filepath.Dir(root)) {
		if (root == dir || !effect.Within(host.Home(), root)) && effect.Within(filepath.ToSlash(program), filepath.ToSlash(root)) {
			return "", errors.New("the git on PATH is the project's own")
		}
	}
	cmd := exec.CommandContext(g.ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "GIT_") && !strings.HasPrefix(setting, "GIT_CONFIG")
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "LC_ALL=C")
	output, err := cmd.Output()
	if err != nil && g.ctx.Err() != nil {
		return "", g.ctx.Err()
	}
	return string(output), err
}
