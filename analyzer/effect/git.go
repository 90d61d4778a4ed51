package effect

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// IsGitHistory reports whether a path lies in a .git folder, and the commits cannot be had without it.
func IsGitHistory(file string) bool {
	_, inner, _ := strings.Cut(file, "/.git/")
	top, _, _ := strings.Cut(inner, "/")
	isLeftOver := wordlist.Has(".lock .tmp .swp .DS_Store .gitkeep", path.Ext(inner)) || path.Base(inner) == "Thumbs.db"
	return wordlist.Has("HEAD objects refs packed-refs", top) && !isLeftOver
}

// IsRunByGit reports whether a path is a hook in a .git folder, or settings there, which can name programs to run.
func IsRunByGit(file string) bool {
	_, inner, _ := strings.Cut(file, "/.git/")
	name, folders := path.Base(inner), "/"+inner+"/"
	// A branch may have any name, and git runs none of its samples.
	return !strings.Contains(folders, "/refs/") && !strings.Contains(name, ".sample") &&
		(strings.Contains(folders, "/hooks/") || name == "config" || name == "config.worktree")
}
