// Package install puts the hook into the settings of coding agents, takes it out, and checks that it works.
package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// An Agent is one that can be set up.
type Agent struct {
	Name string
	*hook.Setup
}

// Agents returns all of them.
func Agents() []*Agent {
	var agents []*Agent
	for _, a := range hook.Agents {
		if a.Setup != nil {
			agents = append(agents, &Agent{a.Name, a.Setup})
		}
	}
	return agents
}

// Names returns those of the agents.
func Names() []string {
	var names []string
	for _, a := range Agents() {
		names = append(names, a.Name)
	}
	return names
}

// Named returns the agent of a name, in any letter case.
func Named(name string) (*Agent, error) {
	if at := slices.Index(Names(), strings.ToLower(name)); at >= 0 {
		return Agents()[at], nil
	}
	return nil, fmt.Errorf("there is no agent %q; use one of %s", name, strings.Join(Names(), ", "))
}

// Folder returns where the user's settings for the agent lie.
func (a *Agent) Folder() string {
	if a.InHome == "" {
		return filepath.Join(host.Folder("XDG_CONFIG_HOME", ".config"), a.Name)
	}
	return host.Folder(a.Variable, a.InHome)
}

// File returns the one that holds the hook: the user's, or that of a project.
func (a *Agent) File(project string) string {
	if project == "" {
		return filepath.Join(a.Folder(), a.UserFile)
	}
	return filepath.Join(project, a.ProjectFile)
}

func (a *Agent) files(project string) []string {
	files := []string{a.File("")}
	for _, name := range a.AlsoUser {
		files = append(files, filepath.Join(a.Folder(), name))
	}
	if project != "" {
		for _, name := range append([]string{a.ProjectFile}, a.AlsoProject...) {
			files = append(files, filepath.Join(project, name))
		}
	}
	return files
}

// UsualHookFiles returns globs of the files that can hold the hook or switch it off, in any home or project.
func UsualHookFiles() []string {
	var globs []string
	for _, a := range Agents() {
		for _, name := range append([]string{a.UserFile}, a.AlsoUser...) {
			globs = append(globs, "~/"+cmp.Or(a.InHome, ".config/"+a.Name)+"/"+name)
		}
		globs = append(append(globs, a.ProjectFile), a.AlsoProject...)
	}
	return globs
}

// HookFiles adds those of this user that a variable has moved.
func HookFiles() []string {
	globs := UsualHookFiles()
	for _, a := range Agents() {
		if os.Getenv(cmp.Or(a.Variable, "XDG_CONFIG_HOME")) != "" {
			for _, file := range a.files("") {
				globs = append(globs, config.QuoteGlob(filepath.ToSlash(file)))
			}
		}
	}
	return globs
}

// HasUserEntry reports whether the user's own settings for an agent call the hook.
func HasUserEntry(name string) bool {
	a, err := Named(name)
	if err != nil {
		return false
	}
	content, _ := os.ReadFile(a.File(""))
	found, _ := a.installed(content)
	return len(found) > 0
}

// TranscriptFolders returns where the agents keep their histories.
func TranscriptFolders() []string {
	var folders []string
	for _, a := range Agents() {
		for _, name := range a.Transcripts {
			folders = append(folders, filepath.Join(a.Folder(), name))
		}
	}
	return folders
}
