package main

import (
	"errors"
	"fmt"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/install"
)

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
			a.printNotes(change.Notes)
		}
		problems = append(problems, err)
	}
	if err = errors.Join(problems...); !found && err == nil {
		fmt.Fprintln(a.stdout, "the hook is not installed there")
	}
	for _, agent := range agents {
		a.printOtherHooks(agent, agent.File(project))
	}
	return errors.Join(err, a.removeUnusedCopy(flags.dryRun))
}

// printOtherHooks names those that the agent still calls here.
func (a *app) printOtherHooks(agent *install.Agent, removed string) {
	project, _ := projectFolder() // outside of one, there is no project's hook to name
	for _, checkup := range agent.Inspect(project) {
		path := quote.Safe(checkup.Path)
		switch checkup.Path {
		case removed:
		case agent.File(""):
			fmt.Fprintf(a.stdout, "%s: your own hook is still in %s; bashrisk uninstall takes it out\n", agent.Name, path)
		case agent.File(project):
			fmt.Fprintf(a.stdout, "%s: the project's hook is still in %s; bashrisk uninstall --project takes it out\n", agent.Name, path)
		default:
			fmt.Fprintf(a.stdout, "%s: a hook that install has not written is still in %s\n", agent.Name, path)
		}
	}
}

func (a *app) removeUnusedCopy(dryRun bool) error {
	if dryRun {
		return nil
	}
	removed, err := install.RemoveUnusedCopy()
	if removed {
		fmt.Fprintf(a.stdout, "removed %s, which no hook calls\n", quote.Safe(install.CopyPath()))
	}
	return err
}
