// Package install puts the hook into the settings of coding agents, takes it out, and checks that it works.
package install

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard/hook"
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
	isNamed := func(a *Agent) bool {
		return strings.EqualFold(name, a.Name) || name != "" && strings.EqualFold(name, a.Alias)
	}
	if at := slices.IndexFunc(Agents(), isNamed); at >= 0 {
		return Agents()[at], nil
	}
	return nil, fmt.Errorf("there is no agent %q; use one of %s", name, strings.Join(Names(), ", "))
}

// File returns the one that holds the hook: the user's, or that of a project. It is "" if the agent reads none there.
func (a *Agent) File(project string) string {
	switch {
	case project == "" && a.UserFile != "":
		return filepath.Join(a.Folder(), a.UserFile)
	case project != "" && a.ProjectFile != "":
		return filepath.Join(project, a.ProjectFile)
	default:
		return ""
	}
}

// related returns, from the same folder as file, the names of all that can hold the hook or switch it off.
func (a *Agent) related(file string, also []string) []string {
	if file == "" {
		return also
	}
	names := append([]string{file}, also...)
	for _, beside := range a.Beside {
		names = append(names, path.Join(path.Dir(file), beside.Path))
	}
	return names
}

// UsualHookFiles returns globs of the files that can hold the hook or switch it off, in any home or project.
func UsualHookFiles() []string {
	var globs []string
	for _, a := range Agents() {
		for _, name := range slices.Concat(a.related(a.UserFile, a.AlsoUser), a.Switches) {
			globs = append(globs, path.Join("~", a.InHome, name))
		}
		globs = append(append(globs, a.related(a.ProjectFile, a.AlsoProject)...), a.ProjectSwitches...)
	}
	return globs
}

// HookFiles adds those of this user that a variable has moved. Every call of the hook runs it, so it reads no file.
func HookFiles() []string {
	globs := UsualHookFiles()
	for _, a := range Agents() {
		if os.Getenv(a.Variable) != "" {
			for _, name := range slices.Concat(a.related(a.UserFile, a.AlsoUser), a.Switches) {
				globs = append(globs, path.Join(config.QuoteGlob(filepath.ToSlash(a.Folder())), name))
			}
		}
	}
	return globs
}

// HasUserEntry reports whether the user's own settings for an agent have a hook that it would call.
func HasUserEntry(name string) bool {
	a, err := Named(name)
	return err == nil && a.HasHook("") && a.State("").Standing == Guarded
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
