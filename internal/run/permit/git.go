package permit

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// maxSettings is the most of a tool's settings that is looked through, in bytes.
const maxSettings = 1 << 20

func readSettings(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxSettings {
		return ""
	}
	text, _ := os.ReadFile(file)
	return string(text)
}

// assignments yields the lines "key = value" of a file, with the keys in lower case.
func assignments(file string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(readSettings(file)) {
			key, value, found := strings.Cut(line, "=")
			if found && !yield(strings.ToLower(strings.TrimSpace(key)), strings.Trim(value, " \t\r\n\"")) {
				return
			}
		}
	}
}

func from(dir, file string) string {
	if file = strings.TrimSpace(file); path.IsAbs(file) {
		return path.Clean(file)
	}
	return path.Join(dir, file)
}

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
	for key, value := range assignments(dir + "/config") {
		if key == "worktree" && resolve(from(dir, value)) == workspace && strings.Contains(dir, "/modules/") {
			history = dir
		}
	}
	if history != "" && isGitDir(history) && p.isPlain(history) && !p.isWritable(dir) {
		p.history = history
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

// isSteerable reports whether a confined command could have written a file of settings, which then grants nothing.
func (p *Permit) isSteerable(file string) bool {
	actual, trusted := p.follow(file)
	return !trusted || p.Grants.For(actual).Access == confine.Write
}

// gitSettings returns the user's git configuration and the files that it names. git stops at one that it cannot read.
func (p *Permit) gitSettings(home string) []string {
	files := []string{home + "/.gitconfig", configHome(home) + "/git/config", os.Getenv("GIT_CONFIG_GLOBAL")}
	const most = 64 // an include can lead in a circle
	for i := 0; i < len(files) && i < most; i++ {
		if !path.IsAbs(files[i]) || p.isSteerable(files[i]) {
			continue
		}
		for key, value := range assignments(files[i]) {
			switch key {
			case "path", "excludesfile", "attributesfile", "hookspath", "template", "templatedir", "allowedsignersfile":
				if rest, inHome := strings.CutPrefix(value, "~/"); inHome {
					files = append(files, path.Join(home, rest))
				} else if key == "path" || path.IsAbs(value) {
					files = append(files, from(path.Dir(files[i]), value))
				}
			}
		}
	}
	return files
}
