package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/install"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

type installFlags struct{ project, dryRun bool }

func (f *installFlags) register(set *flag.FlagSet) {
	set.BoolVar(&f.project, "project", false, "change the settings of this project, and not your own")
	set.BoolVar(&f.dryRun, "dry-run", false, "show the files as they would be, and change nothing")
}

// folder returns the project's; "" for the user's own settings.
func (f *installFlags) folder() (string, error) {
	if !f.project {
		return "", nil
	}
	dir, err := projectFolder()
	if dir == "" && err == nil {
		err = errors.New("--project needs a project's folder, and this is a shared one")
	}
	return dir, err
}

// projectFolder returns the workspace; "" if this folder is in none.
func projectFolder() (string, error) {
	where, err := host.Context("", "")
	return filepath.FromSlash(where.Layout().Workspace), err
}

func agentsNamed(names []string, byDefault func(*install.Agent) bool) ([]*install.Agent, error) {
	var agents []*install.Agent
	for _, name := range names {
		agent, err := install.Named(name)
		if err != nil {
			return nil, err
		}
		agents = append(agents, agent)
	}
	for _, agent := range install.Agents() {
		if len(names) == 0 && byDefault(agent) {
			agents = append(agents, agent)
		}
	}
	if len(agents) == 0 {
		return nil, errors.New("found no coding agent here; name one, as in: bashrisk install claude")
	}
	return agents, nil
}

func everyAgent(*install.Agent) bool { return true }

func (a *app) installCommand() cli.Command {
	var flags installFlags
	return cli.Command{
		Name: "install", Words: install.Names, Operands: "[AGENT...]", Short: "Put the hook in front of coding agents",
		Long: "AGENT is one of " + strings.Join(install.Names(), ", ") + `.
The default is each of them that this machine has. Every other setting is kept.`,
		Example: "  bashrisk install\n  bashrisk install claude --project --dry-run",
		Flags:   flags.register, Run: func(names []string) error { return a.install(names, flags) },
	}
}

func (a *app) install(names []string, flags installFlags) error {
	agents, err := agentsNamed(names, (*install.Agent).IsPresent)
	project, folderErr := flags.folder()
	if err := errors.Join(err, folderErr); err != nil {
		return err
	}
	// A project's file is shared, so it cannot hold a path of this machine.
	program := "bashrisk"
	if project == "" {
		if program, err = ownPath(); err != nil {
			return err
		}
	} else if _, err := exec.LookPath(program); err != nil {
		a.complain(errors.New("a project's hook does nothing until bashrisk is on PATH"))
	}
	var problems []error
	for _, agent := range agents {
		change, err := agent.Install(project, program)
		switch {
		case errors.Is(err, install.ErrNoFile):
			fmt.Fprintf(a.stdout, "%s: not installed, as it reads no hook from there; try again %s --project\n", agent.Name,
				map[bool]string{true: "without", false: "with"}[flags.project])
			err = nil
		case err != nil:
		case !change.IsNeeded():
			fmt.Fprintf(a.stdout, "%s: already installed in %s\n", agent.Name, quote.Safe(change.Path))
		default:
			if err = a.apply(agent, change, "installed in", flags.dryRun); err == nil && agent.Reminder != "" {
				fmt.Fprintf(a.stdout, "  %s\n", agent.Reminder)
			}
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

// ownPath prefers a link on PATH, which outlasts an upgrade.
func ownPath() (string, error) {
	self, err := os.Executable()
	switch {
	case err != nil:
		return "", err
	case strings.Contains(filepath.ToSlash(self), "/go-build"):
		return "", errors.New("this program was made by go run, and will not stay; use go install ./cmd/... first")
	case !strings.Contains(filepath.Base(self), "bashrisk"):
		return "", errors.New("the hook is known by the name bashrisk; give this program that name first")
	}
	if onPath, err := exec.LookPath("bashrisk"); err == nil {
		if actual, _ := filepath.EvalSymlinks(onPath); actual == self {
			return onPath, nil
		}
	}
	return self, nil
}

func (a *app) apply(agent *install.Agent, change install.Change, done string, dryRun bool) error {
	path := quote.Safe(change.Path)
	switch {
	case !dryRun:
		if err := change.Apply(); err != nil {
			return err
		}
		fmt.Fprintf(a.stdout, "%s: %s %s\n", agent.Name, done, path)
	case change.After == nil:
		fmt.Fprintf(a.stdout, "%s: would remove %s\n", agent.Name, path)
	default:
		fmt.Fprintf(a.stdout, "%s: would write %s:\n", agent.Name, path)
		for line := range strings.Lines(mask.Text(string(change.After))) {
			fmt.Fprintln(a.stdout, quote.Safe(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
		}
	}
	return nil
}

func (a *app) uninstallCommand() cli.Command {
	var flags installFlags
	return cli.Command{
		Name: "uninstall", Words: install.Names, Operands: "[AGENT...]", Short: "Take the hook out of coding agents",
		Long:  "The default is every agent. Your policy and the log stay.",
		Flags: flags.register, Run: func(names []string) error { return a.uninstall(names, flags) },
	}
}

func (a *app) uninstall(names []string, flags installFlags) error {
	agents, err := agentsNamed(names, everyAgent)
	project, folderErr := flags.folder()
	if err := errors.Join(err, folderErr); err != nil {
		return err
	}
	var problems []error
	found := false
	for _, agent := range agents {
		change, err := agent.Uninstall(project)
		if err == nil && change.IsNeeded() {
			found, err = true, a.apply(agent, change, "removed from", flags.dryRun)
		}
		problems = append(problems, err)
	}
	if err = errors.Join(problems...); !found && err == nil {
		fmt.Fprintln(a.stdout, "the hook is not installed there")
	}
	return err
}
