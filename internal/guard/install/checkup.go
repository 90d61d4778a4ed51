package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

// A scope is whose file holds a hook.
type scope int

const (
	ofUser scope = iota
	ofProject
	ofSystem
	ofPlugin
)

// A Checkup is the state of the hook in one file.
type Checkup struct {
	Agent *Agent
	Path  string
	// Problem is nil if the hook works. It has a line for each reason that the agent would skip it, with the remedy.
	Problem error
	// Notes are what the user should know or do besides.
	Notes []string

	scope scope
	// project is the one in which the agent is thought to run; empty outside of any.
	project string
	content []byte
	hooks   []ownHook
}

func (c *Checkup) fail(format string, args ...any) {
	if problem := fmt.Errorf(format, args...); c.Problem == nil || !strings.Contains(c.Problem.Error(), problem.Error()) {
		c.Problem = errors.Join(c.Problem, problem)
	}
}

func (c *Checkup) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}

func (c *Checkup) noteOutdated() {
	c.note("it sees less than the hook that this version installs; run %s", c.installCommand())
}

func (c *Checkup) installCommand() string {
	if c.scope == ofProject {
		return "bashrisk install --project " + c.Agent.Name
	}
	return "bashrisk install " + c.Agent.Name
}

// Inspect finds the agent's hooks, for the user and for a project, and why it would skip any. It only reads files.
func (a *Agent) Inspect(project string) []Checkup {
	var checkups []Checkup
	var seen []string
	for _, c := range a.places(project) {
		if !slices.Contains(seen, c.Path) && c.read() {
			c.inspect()
			checkups = append(checkups, c)
		}
		seen = append(seen, c.Path)
	}
	if plugin, isOn := a.claudePlugin(project); isOn {
		checkups = append(checkups, plugin)
	}
	return checkups
}

// places returns a blank checkup for each file from which the agent takes hooks.
func (a *Agent) places(project string) (places []Checkup) {
	add := func(whose scope, folder string, names ...string) {
		for _, name := range names {
			// Claude Code reads the local settings in its own folder only when it is started in the home folder.
			if name != "" && (whose != ofUser || name != "settings.local.json") {
				places = append(places, Checkup{Agent: a, Path: filepath.Join(folder, name), scope: whose, project: project})
			}
		}
	}
	var alsoUser, alsoProject []string
	if a.Entries != nil {
		alsoUser, alsoProject = a.AlsoUser, a.AlsoProject
	}
	add(ofUser, a.Folder(), append([]string{a.UserFile}, alsoUser...)...)
	if project != "" {
		add(ofProject, project, append([]string{a.ProjectFile}, alsoProject...)...)
	}
	add(ofSystem, "", systemFiles(a.Name)...)
	return places
}

// read reports whether the file has a hook, or seems to.
func (c *Checkup) read() bool {
	content, err := readFile(c.Path)
	if err != nil && (c.Path == c.Agent.File("") || c.Path == c.Agent.File(c.project)) {
		c.fail("it cannot be read: %w", err)
		return true
	}
	if !bytes.Contains(content, []byte("bashrisk")) {
		return false
	}
	if c.content = content; filepath.Ext(c.Path) == ".toml" {
		content, err = tomlAsJSON(content)
	}
	if err == nil {
		c.hooks, err = c.Agent.installed(c.Path, content)
	}
	switch {
	case len(c.hooks) > 0:
	case !bytes.Contains(c.content, []byte("bashrisk hook")) && filepath.Base(c.Path) != "bashrisk"+filepath.Ext(c.Path):
		return false
	case err != nil:
		c.fail("%w", err)
	default:
		c.fail("it calls bashrisk in a way that cannot be checked; run %s", c.installCommand())
	}
	return true
}

func (c *Checkup) inspect() {
	if len(c.hooks) == 0 {
		return
	}
	if c.Agent.Entries != nil {
		c.checkEntries()
	} else {
		c.checkTemplate()
	}
	for _, beside := range c.Agent.Beside {
		if path := filepath.Join(filepath.Dir(c.Path), beside.Path); isMissing(path) {
			c.fail("%s is missing; run %s", path, c.installCommand())
		}
	}
	for _, program := range c.programs() {
		c.checkProgram(program)
	}
	c.checkSkips()
}

func (c *Checkup) checkTemplate() {
	t := c.Agent.template()
	if t.isScript() && !isExecutable(c.Path) {
		c.fail("it is not executable; run %s", c.installCommand())
	}
	switch {
	case t.hasMade(c.content, c.hooks[0].argv):
	case isEarlierPlugin(c.content):
		c.noteOutdated()
	default:
		c.fail("it is edited or from another version, and may not guard; run %s", c.installCommand())
	}
}

func (c *Checkup) programs() (programs []string) {
	for _, h := range c.hooks {
		if !slices.Contains(programs, h.argv[0]) {
			programs = append(programs, h.argv[0])
		}
	}
	return programs
}

func (c *Checkup) checkProgram(name string) {
	program, err := exec.LookPath(name)
	isOnPath := filepath.Base(name) == name
	switch {
	case err != nil && isOnPath:
		c.fail("%s is not on PATH, and the hook does nothing until it is", name)
	case err != nil:
		c.fail("%s cannot be found or run; run %s", name, c.installCommand())
	case isOnPath && whyPackaged(program) != "":
		c.fail("%s is on PATH only from %s, which the agent's PATH may lack; install it globally, or run bashrisk install %s",
			name, whyPackaged(program), c.Agent.Name)
	case !isOnPath && whyPackaged(resolved(program)) != "":
		c.note("%s lies in %s, which does not last; run %s", name, whyPackaged(resolved(program)), c.installCommand())
	case startsWithShebang(program):
		c.note("%s is a script around the program, which slows each call; bashrisk install %s calls the program itself", program, c.Agent.Name)
	}
}

func startsWithShebang(program string) bool {
	file, err := os.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [2]byte
	_, err = file.Read(start[:])
	return err == nil && string(start[:]) == "#!"
}

// shellHook returns the one that gets shell commands.
func (c *Checkup) shellHook() (ownHook, bool) {
	for _, h := range c.hooks {
		if c.Agent.Entries == nil || (h.event == c.Agent.usualEntries()[0].Event && !c.Agent.missesShell(h)) {
			return h, true
		}
	}
	return ownHook{}, false
}

func (h ownHook) asEntry() hook.Entry { return decoded[hook.Entry](h.entry) }
