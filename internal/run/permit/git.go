package permit

import (
	"iter"
	"os"
	"path"
	"strings"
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

// sharedGitDir returns where a linked worktree or a submodule keeps its history; "" for any other workspace.
// A confined command can rewrite the pointer in the workspace, so that place has to point back.
func sharedGitDir(workspace string) string {
	pointer, found := strings.CutPrefix(readSettings(workspace+"/.git"), "gitdir:")
	if !found {
		return ""
	}
	dir := resolve(from(workspace, pointer))
	if back := readSettings(dir + "/gitdir"); path.Base(path.Dir(dir)) == "worktrees" && resolve(from(dir, back)) == workspace+"/.git" {
		return path.Dir(path.Dir(dir))
	}
	for key, value := range assignments(dir + "/config") {
		if key == "worktree" && resolve(from(dir, value)) == workspace {
			return dir
		}
	}
	return ""
}

// gitSettings returns the user's git configuration and the files that it names. git stops at one that it cannot read.
func gitSettings(home string) []string {
	files := []string{home + "/.gitconfig", configHome(home) + "/git/config", os.Getenv("GIT_CONFIG_GLOBAL")}
	const most = 64 // an include can lead in a circle
	for i := 0; i < len(files) && i < most; i++ {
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
