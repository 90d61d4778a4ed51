// Package gitdir tells what the files in a .git folder are for.
package gitdir

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A Role is what a file is to its repository.
type Role uint8

// The roles.
const (
	Other   Role = iota // git does without it, or it lies in no .git folder
	History             // the commits cannot be had without it
	Runs                // a hook, or settings, which can name programs for git to run
)

// RoleOf goes by a path, or by a glob as it is spelled.
func RoleOf(file string) Role {
	_, inner, _ := strings.Cut(file, "/.git/")
	top, _, _ := strings.Cut(inner, "/")
	name := path.Base(inner)
	isLeftOver := wordlist.Has(".lock .tmp .swp .DS_Store .gitkeep", path.Ext(name)) || name == "Thumbs.db"
	switch inner = "/" + inner + "/"; {
	case wordlist.Has("HEAD objects refs packed-refs", top) && !isLeftOver:
		return History
	case strings.Contains(inner, "/refs/") || strings.Contains(name, ".sample"):
		return Other // a branch may have any name, and git runs none of its samples
	case strings.Contains(inner, "/hooks/") || name == "config" || name == "config.worktree":
		return Runs
	default:
		return Other
	}
}
