package permit

import (
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

func isGitDir(dir string) bool {
	return isRegular(dir+"/HEAD") && isDir(dir+"/objects") && isDir(dir+"/refs")
}

// addHistory opens the place where a linked worktree or a submodule keeps its history. A confined command can rewrite
// the pointer in the workspace, so that place has to be a repository's, and to point back from where no command can write.
func (p *Permit) addHistory() {
	workspace := p.layout.Workspace
	pointer, found := strings.CutPrefix(readSettings(workspace+"/.git"), "gitdir:")
	if workspace == "" || !found {
		return
	}
	dir, history := resolve(from(workspace, pointer)), ""
	if back := readSettings(dir + "/gitdir"); path.Base(path.Dir(dir)) == "worktrees" && resolve(from(dir, back)) == workspace+"/.git" {
		history = path.Dir(path.Dir(dir))
	}
	for _, s := range p.gitSettingsIn(dir + "/config") {
		if s.key == "worktree" && resolve(from(dir, s.value)) == workspace && strings.Contains(dir, "/modules/") {
			history = dir
		}
	}
	if history != "" && isGitDir(history) && p.isPlain(history) && !p.isWritable(dir) {
		p.open(history, confine.Write, confine.Workspace)
	}
}

// pinBoundary keeps the workspace's .git in its place if, without it, the next run would have the repository around this one.
func (p *Permit) pinBoundary() {
	workspace := p.layout.Workspace
	if info, err := os.Lstat(workspace + "/.git"); workspace == "" || err != nil || info.Mode()&fs.ModeSymlink != 0 {
		return
	}
	if outer, found := host.RepositoryRoot(path.Dir(workspace)); found && p.isPlain(outer) && !p.isWritable(outer) {
		p.Pinned = append(p.Pinned, workspace+"/.git")
	}
}
