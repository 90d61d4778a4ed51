package main

import (
	"fmt"
	"os/exec"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/guard/journal"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
	"github.com/bashrisk/bashrisk/internal/report"
)

func (a *app) explainCommand() cli.Command {
	var flags contextFlags
	return cli.Command{
		Name: "explain", Operands: "COMMAND|FILE|-", Short: "List in plain words what a command or script would do",
		Long: `Nothing is run. An argument that names a file is read as a script, and the id of
a stop goes to bashrisk why. Any other is a command.`,
		Example: "  bashrisk explain 'find ~ -name \"*.bak\" | xargs rm'\n  bashrisk explain install.sh",
		Flags:   flags.register, Misused: hintAtQuoting,
		Run: func(args []string) error { return a.explain(args, &flags) },
	}
}

func (a *app) explain(args []string, flags *contextFlags) error {
	if len(args) == 1 && journal.IsID(args[0]) && !scripts.NamesFile(args[0]) {
		if _, err := exec.LookPath(args[0]); err != nil {
			return a.why(args[0], whyFlags{json: flags.json})
		}
	}
	source, err := a.subjectOf(args, flags)
	if err != nil {
		return err
	}
	if flags.json {
		return jsonl.Write(a.stdout, report.Judge(source))
	}
	printer := a.printer()
	printer.Effects(source)
	fmt.Fprintln(a.stdout)
	printer.Reasons(source)
	printer.Verdict(source.Result)
	return nil
}

func (a *app) subjectOf(args []string, flags *contextFlags) (report.Source, error) {
	if len(args) != 1 || !scripts.NamesFile(args[0]) {
		return a.judgeCommand(args, flags)
	}
	if flags.file != "" || flags.override.Profile != 0 || flags.cwd != "" || flags.workspace != "" || flags.disk {
		fmt.Fprintln(a.stderr, "bashrisk: warning: a file is read as lint reads it, without a policy, a folder or the disk; "+
			"for those, give it on stdin")
	}
	text, err := scripts.ReadFile(args[0])
	if err != nil {
		return report.Source{}, fmt.Errorf("%s: %w", args[0], err)
	}
	return report.Source{Name: args[0], Text: text, Result: a.checker.Lint(args[0], text)}, nil
}
