package disk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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
	cmd, err := g.command(dir, args)
	if err != nil {
		return "", err
	}
	output, err := cmd.Output()
	if err != nil && g.ctx.Err() != nil {
		return "", g.ctx.Err()
	}
	return string(output), err
}

// inert switches off hooks, the file monitor and fetching, and leaves the index as it is unless a command is about that.
var inert = []string{
	"--no-optional-locks", "--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null",
	"-c", "protocol.allow=never",
}

// Run runs a command of git's that starts no content filter, with no other code of the project either.
func (g Git) Run(dir string, stdin io.Reader, stdout io.Writer, args ...string) error {
	cmd, err := g.command(dir, slices.Concat(inert, args))
	if err != nil {
		return err
	}
	var complaint strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &complaint
	if err = cmd.Run(); err != nil {
		first, _, _ := strings.Cut(complaint.String(), "\n")
		return cmp.Or(g.ctx.Err(), fmt.Errorf("git failed (%w): %s", err, first))
	}
	return nil
}

// IsNotIgnored reports whether git has said that none of its rules ignores a path.
func (g Git) IsNotIgnored(root, file string) bool {
	const noneIgnored = 1
	_, err := g.Output(root, "-c", "core.fsmonitor=", "check-ignore", "--no-index", "-q", "--", file)
	exit, hasEnded := errors.AsType[*exec.ExitError](err)
	return hasEnded && exit.ExitCode() == noneIgnored
}

func (g Git) command(dir string, args []string) (*exec.Cmd, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return nil, err
	}
	// A repository of dotfiles does not make the whole home a project.
	for root, found := host.RepositoryRoot(dir); found && root != filepath.Dir(root); root, found = host.RepositoryRoot(filepath.Dir(root)) {
		if (root == dir || !effect.Within(host.Home(), root)) && effect.Within(filepath.ToSlash(program), filepath.ToSlash(root)) {
			return nil, errors.New("the git on PATH is the project's own")
		}
	}
	cmd := exec.CommandContext(g.ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "GIT_") && !strings.HasPrefix(setting, "GIT_CONFIG")
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "LC_ALL=C")
	return cmd, nil
}
