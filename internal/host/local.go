// Package host describes this machine to the analyzer.
package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Context returns the setting that a command would run in here. cwd and
// workspace override what is found, and need not exist.
func Context(cwd, workspace string) (analyzer.Context, error) {
	ctx := analyzer.Context{Env: environment()}
	if home, err := os.UserHomeDir(); err == nil {
		ctx.Home = filepath.ToSlash(home)
	}
	dir, err := filepath.Abs(cwd)
	if err != nil {
		return ctx, fmt.Errorf("cannot tell the working directory: %w", err)
	}
	ctx.Cwd = filepath.ToSlash(dir)
	if workspace == "" {
		// A repository of dotfiles does not make the whole home a project.
		if root, ok := RepositoryRoot(dir); ok && !effect.Within(ctx.Home, filepath.ToSlash(root)) {
			ctx.Workspace = filepath.ToSlash(root)
		}
		return ctx, nil
	}
	if workspace, err = filepath.Abs(workspace); err != nil {
		return ctx, fmt.Errorf("cannot tell the workspace: %w", err)
	}
	ctx.Workspace = filepath.ToSlash(workspace)
	if cwd == "" && !effect.Within(ctx.Cwd, ctx.Workspace) {
		ctx.Cwd = ctx.Workspace
	}
	return ctx, nil
}

// RepositoryRoot returns the nearest folder at or above dir that holds a .git.
func RepositoryRoot(dir string) (string, bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// environment leaves out the variables that look like credentials, since values can appear in messages.
func environment() map[string]string {
	env := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		hasLogin := strings.Contains(value, "://") && strings.Contains(value, "@")
		if !hasLogin && !effect.MayBeSecretVariable(name) {
			env[name] = value
		}
	}
	return env
}
