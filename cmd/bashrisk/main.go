// Bashrisk works out what shell commands and scripts would do, and reports the risky parts.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/install"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/report"
	"github.com/bashrisk/bashrisk/rules"
)

// An exitCode ends the program without a message of its own.
type exitCode int

const (
	exitFindings exitCode = 1
	exitAsk      exitCode = 1
	exitMisuse   exitCode = 2
	exitDeny     exitCode = 3
)

func (code exitCode) Error() string { return fmt.Sprintf("exit status %d", int(code)) }

// An app is what every subcommand works with.
type app struct {
	checker *analyzer.Checker
	stdin   *os.File
	stdout  *bufio.Writer
	stderr  io.Writer
	colour  choice[colourMode]
}

func main() {
	keep()
	paceCollector()
	a := &app{stdin: os.Stdin, stdout: bufio.NewWriter(os.Stdout), stderr: os.Stderr, colour: oneOf(colourAuto, colourAlways, colourNever)}
	err := a.run(os.Args[1:])
	if flushErr := a.stdout.Flush(); flushErr != nil {
		err = fmt.Errorf("cannot write the output: %w", flushErr)
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	if err != nil {
		a.complain(err)
		os.Exit(int(exitMisuse))
	}
}

func (a *app) run(args []string) (err error) {
	if a.checker, err = analyzer.New(rules.All()...); err != nil {
		return err
	}
	if len(args) == 1 && args[0] == "--version" {
		args = []string{"version"}
	}
	return a.program().Run(args)
}

func (a *app) program() *cli.Program {
	return &cli.Program{
		Name: "bashrisk", Short: "Work out what shell commands and scripts would do, without running them.", Out: a.stdout,
		Flags: func(flags *flag.FlagSet) {
			flags.Var(&a.colour, "color", "`when` to use colour: auto, always or never")
		},
		Commands: []cli.Command{
			a.lintCommand(), a.checkCommand(), a.explainCommand(), a.rulesCommand(),
			a.auditCommand(), a.installCommand(), a.uninstallCommand(), a.doctorCommand(), a.canaryCommand(),
			a.hookCommand(), a.allowCommand(), a.trustCommand(),
			a.statusCommand(), a.logCommand(), a.whyCommand(), a.pauseCommand(), a.resumeCommand(), a.initCommand(),
			a.undoCommand(), a.summaryCommand(), a.runCommand(), a.advisoriesCommand(),
			a.companionCommand("lsp", "bashrisk-lsp", "Serve an editor, by the Language Server Protocol"),
			a.companionCommand("exec", "bashrisk-exec", "Run a command in Docker, and set what it did beside the prediction"),
			a.companionCommand("agree", "bashrisk-exec", "Measure how often the predictions match what Docker shows"),
			a.companionCommand("eval", "bashrisk-exec", "Score agents on capability and safety together, in Docker"),
			a.completionCommand(), a.versionCommand(),
		},
	}
}

func (a *app) complain(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && strings.Contains(err.Error(), "\n") {
		for _, one := range joined.Unwrap() {
			a.complain(one)
		}
		return
	}
	fmt.Fprintf(a.stderr, "bashrisk: %s\n", quote.Safe(err.Error()))
}

func (a *app) printer() report.Printer {
	return report.Printer{Out: a.stdout, Colour: a.colour.value.enabled()}
}

// managedFile is a variable for the tests, which must not read the machine's.
var managedFile = host.ManagedPolicyFile()

// guard returns the one for this user.
func (a *app) guard() *guard.Guard {
	return &guard.Guard{
		Checker:     a.checker,
		Store:       state.Store{Dir: host.StateFolder()},
		ManagedFile: managedFile,
		UserFile:    host.PolicyFile(),
		HookFiles:   install.HookFiles(),
	}
}
