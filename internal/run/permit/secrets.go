package permit

import (
	"os"
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// hideSecrets hides the secret zone wherever the grants would show it. A workspace's own secrets, such as .env, stay open.
func (p *Permit) hideSecrets() {
	home := p.layout.Home
	// git keeps its settings, which have to be readable, beside its passwords.
	secrets := []string{path.Join(configHome(home), "git/credentials"), "/etc/ssl/private", "/run/secrets"}
	for _, dir := range []string{home, "/etc", "/etc/ssh"} {
		secrets = append(secrets, p.secretsIn(dir)...)
	}
	for file := range p.layout.UsualSecrets() {
		if strings.HasPrefix(file, home+"/") && file != p.layout.Workspace+"/.env" {
			secrets = append(secrets, file)
		}
	}
	for _, file := range secrets {
		if !mayAccess(file, confine.Read) || (!isDir(file) && !isRegular(file)) {
			continue
		}
		actual := resolve(file)
		around := p.Grants.For(actual)
		isChosen := around.Access > confine.Hidden && (around.Path == actual || p.layout.Zone(around.Path) == effect.Secret)
		// A folder of secrets is hidden even in a hidden home, for the sake of the names in it.
		if !isChosen && around.Reason != confine.Secret && (around.Access > confine.Hidden || isDir(actual)) {
			p.set(actual, confine.Hidden, confine.Secret)
		}
	}
}

func (p *Permit) secretsIn(dir string) []string {
	entries, listed := list(dir, mostNames)
	if (!listed || len(entries) == mostNames) && p.Grants.For(dir).Access > confine.Hidden {
		p.warnOfSearch(dir, "secrets", "readable")
	}
	var secrets []string
	for _, entry := range entries {
		if file := path.Join(dir, entry.Name()); p.layout.Zone(file) == effect.Secret {
			secrets = append(secrets, file)
		}
	}
	return secrets
}

// isHiddenSecret reports whether a file outside the workspace is a secret, also in a copy of a home or a folder moved out of one.
func (p *Permit) isHiddenSecret(file string) bool {
	if p.inWorkspace(file) {
		return false
	}
	if p.layout.Zone(file) == effect.Secret {
		return true
	}
	isInHome := func(relative string) bool { return withoutUser.Zone(withoutUser.Home+relative) == effect.Secret }
	for dir, usual := range p.moved {
		if effect.Within(file, dir) && isInHome("/"+usual+file[len(dir):]) {
			return true
		}
	}
	start := 0
	if effect.Within(file, p.layout.Home) {
		start = len(p.layout.Home) + 1 // Zone has tried that home
	}
	for at := start; at < len(file); at++ {
		if file[at] == '/' && (strings.HasPrefix(file[at:], "/.") || strings.HasPrefix(file[at:], "/Library/")) && isInHome(file[at:]) {
			return true
		}
	}
	return false
}

// movedFolders returns where variables have put the folders of a home that hold secrets, with their usual names.
func movedFolders() map[string]string {
	moved := map[string]string{}
	for variable, usual := range map[string]string{
		"XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share", "XDG_CACHE_HOME": ".cache", "CARGO_HOME": ".cargo",
	} {
		if dir := os.Getenv(variable); path.IsAbs(dir) {
			moved[resolve(path.Clean(dir))] = usual
		}
	}
	return moved
}

// holdsSecrets reports whether a folder is one in which a home usually has a secret.
func (p *Permit) holdsSecrets(dir string) bool {
	for file := range p.layout.UsualSecrets() {
		if file != dir && effect.Within(file, dir) && !p.inWorkspace(file) {
			return true
		}
	}
	return false
}
