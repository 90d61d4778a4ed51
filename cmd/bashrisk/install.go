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
	self, selfErr := os.Executable()
	if err := errors.Join(err, folderErr, selfErr); err != nil {
		return err
	}
	// A project's file is shared, so it cannot hold a path of this machine.
	path := "bashrisk"
	if project == "" {
		program := install.ProgramAt(self)
		if err := a.refreshCopy(program, flags.dryRun); err != nil {
			return err
		}
		path = program.Path
	} else if _, err := exec.LookPath(path); err != nil {
		a.complain(errors.New("a project's hook does nothing until bashrisk is on PATH"))
	}
	var problems []error
	for _, agent := range agents {
		problems = append(problems, a.installFor(agent, project, path, flags.dryRun))
	}
	return errors.Join(append(problems, a.removeUnusedCopy(flags.dryRun))...)
}

// refreshCopy also serves the hooks that an earlier run has pointed at the copy.
func (a *app) refreshCopy(program install.Program, dryRun bool) error {
	path := quote.Safe(install.CopyPath())
	what := "over the one in " + path
	if program.Reason != "" {
		what = "to " + path + ", as " + program.Reason
	}
	switch {
	case (program.Reason == "" && !install.IsCopyInUse()) || !program.CopyDiffers():
		return nil
	case dryRun:
		fmt.Fprintf(a.stdout, "would copy this program %s\n", what)
		return nil
	}
	if err := program.Copy(); err != nil {
		return fmt.Errorf("this program cannot be copied %s: %w", what, err)
	}
	fmt.Fprintf(a.stdout, "copied this program %s\n", what)
	return nil
}

func (a *app) installFor(agent *install.Agent, project, program string, dryRun bool) error {
	hadHook := agent.HasHook(project)
	change, err := agent.Install(project, program)
	switch {
	case errors.Is(err, install.ErrNoFile) && project == "":
		fmt.Fprintf(a.stdout, "%s: not installed, as it reads only a project's hooks; run bashrisk install --project %[1]s\n", agent.Name)
		return nil
	case errors.Is(err, install.ErrNoFile):
		fmt.Fprintf(a.stdout, "%s: not installed, as it reads no project's hooks; run bashrisk install %[1]s\n", agent.Name)
		return nil
	case err != nil:
	case !change.IsNeeded():
		fmt.Fprintf(a.stdout, "%s: already installed in %s\n", agent.Name, quote.Safe(change.Path))
	case hadHook:
		err = a.apply(agent, change, "updated in", dryRun)
	default:
		err = a.apply(agent, change, "installed in", dryRun)
	}
	if err != nil {
		return err
	}
	a.printNotes(change.Notes)
	if !dryRun || !change.IsNeeded() {
		a.printSteps(agent, change.Path)
	}
	return nil
}

// printSteps says what the user has to do before the agent calls the hook in a file.
func (a *app) printSteps(agent *install.Agent, file string) {
	project, _ := projectFolder() // outside of one, the user's settings are all that counts
	for _, checkup := range agent.Inspect(project) {
		if checkup.Path != file {
			continue
		}
		for _, line := range linesOf(checkup.Problem) {
			fmt.Fprintf(a.stdout, "  not guarded yet: %s\n", quote.Safe(line))
		}
		a.printNotes(checkup.Notes)
	}
	if agent.Reminder != "" {
		fmt.Fprintf(a.stdout, "  %s\n", agent.Reminder)
	}
}

func (a *app) printNotes(notes []string) {
	for _, note := range notes {
		fmt.Fprintf(a.stdout, "  %s\n", quote.Safe(note))
	}
}

func linesOf(err error) []string {
	if err == nil {
		return nil
	}
	return strings.Split(err.Error(), "\n")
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
