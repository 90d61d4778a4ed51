package loss

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A change is a file or folder that differs from what git holds.
type change struct {
	path string
	// kind is effect.Uncommitted, effect.Untracked or effect.Ignored.
	kind effect.Traits
}

// git runs a command that only reads. No hook, file monitor or fetch can start, and the index is not refreshed.
func git(ctx context.Context, root string, args ...string) (string, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return "", err
	}
	if effect.Within(filepath.ToSlash(program), root) {
		return "", errors.New("the git on PATH is the project's own")
	}
	cmd := exec.CommandContext(ctx, program, append([]string{
		"--no-optional-locks", "--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "protocol.allow=never",
	}, args...)...)
	cmd.Dir = root
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "GIT_") && !strings.HasPrefix(setting, "GIT_CONFIG")
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git failed: %w", errors.Join(ctx.Err(), err))
	}
	return string(output), nil
}

// A repository is the state of one, as git tells it.
type repository struct {
	changes []change
	// recurses is set when its commands also act on its submodules.
	recurses bool
	err      error
}

// withoutFilters returns the options that switch off every content filter, which git status would otherwise run.
func withoutFilters(keys []string) ([]string, error) {
	var options []string
	for _, key := range keys {
		if !strings.HasPrefix(key, "filter.") {
			continue
		}
		if strings.Contains(key, "=") {
			return nil, errors.New("a git filter cannot be switched off")
		}
		options = append(options, "-c", key+"=")
	}
	return options, nil
}

func status(ctx context.Context, root string) repository {
	list, listErr := git(ctx, root, "config", "--null", "--name-only", "--list")
	keys := strings.Split(list, "\x00")
	options, err := withoutFilters(keys)
	if err := cmp.Or(listErr, err); err != nil {
		return repository{err: err}
	}
	// A submodule has settings of its own, so git must not enter it.
	output, err := git(ctx, root, append(options,
		"status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored=matching", "--ignore-submodules=dirty")...)
	var changes []change
	for line := range strings.SplitSeq(output, "\x00") {
		if len(line) <= len("XY ") {
			continue
		}
		next := change{path.Join(root, line[len("XY "):]), effect.Uncommitted}
		switch line[:2] {
		case " D", "D ": // bringing a file back loses nothing
			continue
		case "??":
			next.kind = effect.Untracked
		case "!!":
			next.kind = effect.Ignored
		}
		changes = append(changes, next)
	}
	_, modulesErr := os.Stat(filepath.Join(root, ".gitmodules"))
	recurses := modulesErr == nil && slices.Contains(keys, "submodule.recurse")
	return repository{changes: changes, recurses: recurses, err: err}
}
