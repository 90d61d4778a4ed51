package permit

import (
	"os"
	"path"
	"slices"
	"strings"
)

// repositorySettings follows a linked worktree's pointers without a check, since nothing in that file is believed.
func repositorySettings(workspace string) string {
	if workspace == "" {
		return ""
	}
	dir := workspace + "/.git"
	if pointer, found := strings.CutPrefix(readSettings(dir), "gitdir:"); found {
		dir = from(workspace, pointer)
	}
	return path.Join(from(dir, readSettings(dir+"/commondir")), "config")
}

// A gitSetting is a line "key = value" under [section "name"].
type gitSetting struct{ section, name, key, value string }

// gitSettingsIn reads each file once in a run.
func (p *Permit) gitSettingsIn(file string) []gitSetting {
	all, isRead := p.gitSettings[file]
	if isRead {
		return all
	}
	var at gitSetting
	for line := range strings.Lines(strings.TrimPrefix(readSettings(file), "\ufeff")) {
		line = strings.TrimSpace(line)
		if header, found := strings.CutPrefix(line, "["); found {
			section, name, _ := strings.Cut(header[:max(0, strings.LastIndexByte(header, ']'))], " ")
			at.section, at.name = strings.ToLower(section), strings.Trim(name, ` "`)
		} else if key, value, found := strings.Cut(line, "="); found && !strings.ContainsAny(line[:1], "#;") {
			at.key, at.value = strings.ToLower(strings.TrimSpace(key)), strings.Trim(value, " \t\"")
			all = append(all, at)
		}
	}
	p.gitSettings[file] = all
	return all
}

// usersGitFiles returns the user's git configuration and the files that it names. git stops at one that it cannot read.
func (p *Permit) usersGitFiles() []string {
	home := p.layout.Home
	files := []string{home + "/.gitconfig", configHome(home) + "/git/config", os.Getenv("GIT_CONFIG_GLOBAL")}
	const most = 64 // an include can lead in a circle
	for i := 0; i < len(files) && i < most; i++ {
		if p.isSteerable(files[i]) {
			continue
		}
		for _, s := range p.gitSettingsIn(files[i]) {
			switch s.key {
			case "path", "excludesfile", "attributesfile", "hookspath", "template", "templatedir", "allowedsignersfile":
				if rest, inHome := strings.CutPrefix(s.value, "~/"); inHome {
					files = append(files, path.Join(home, rest))
				} else if s.key == "path" || path.IsAbs(s.value) {
					files = append(files, from(path.Dir(files[i]), s.value))
				}
			}
		}
	}
	return files
}

// usersGitSettings returns the settings in those of the user's files that no confined command could have written.
func (p *Permit) usersGitSettings() []gitSetting {
	var all []gitSetting
	for _, file := range slices.DeleteFunc(p.usersGitFiles(), p.isSteerable) {
		all = append(all, p.gitSettingsIn(file)...)
	}
	return all
}
