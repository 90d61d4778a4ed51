package main

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/lint"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/report"
)

type lintFlags struct {
	format                                             choice[report.FormatName]
	failOn                                             choice[analyzer.Severity]
	baseline                                           string
	selected, ignored, excluded                        []string
	all, staged, fix, diff, unsafeFixes, writeBaseline bool
}

func (a *app) lintCommand() cli.Command {
	flags := lintFlags{format: oneOf(report.Text, report.FormatNames...), failOn: oneOf(analyzer.Warning, analyzer.Error, analyzer.Info)}
	return cli.Command{
		Name: "lint", Operands: "[PATH...|-]", Short: "Find the hazards in shell scripts that a maintainer would fix",
		Long: `A folder is searched for scripts and for the shell in CI files, Dockerfiles,
Makefiles, package.json and agents' instructions, without what git ignores or a
package manager has installed. The default is this folder; - is stdin. A script
is judged with the files that it sources, and with those that source it.

Exits 0 when clean, 1 on findings at or above --fail-on, and 2 on an error of
use or a file that cannot be read.`,
		Example: "  bashrisk lint deploy.sh\n  bashrisk lint --fix scripts/\n  bashrisk lint --format sarif > bashrisk.sarif",
		Flags: func(set *flag.FlagSet) {
			set.Var(&flags.format, "format", "the output's `format`: text, json, gcc, sarif, github, gitlab or checkstyle")
			set.Var(&flags.failOn, "fail-on", "the least `severity` that fails the run: error, warning (the default) or info")
			set.BoolVar(&flags.all, "all", false, "also show the risky actions that the author presumably meant")
			set.Func("select", "report only these `rules`, with commas between them; can be repeated", a.addRules(&flags.selected))
			set.Func("ignore", "do not report these `rules`; can be repeated", a.addRules(&flags.ignored))
			set.Func("exclude", "skip the files and folders that this `glob` matches; can be repeated", addGlob(&flags.excluded))
			set.BoolVar(&flags.staged, "staged", false, "read what is staged for the next commit")
			set.BoolVar(&flags.fix, "fix", false, "make the safe fixes, and report what is left")
			set.BoolVar(&flags.diff, "diff", false, "print the safe fixes as a patch, and change nothing")
			set.BoolVar(&flags.unsafeFixes, "unsafe-fixes", false, "also make or print the fixes that could change what a working script does")
			set.StringVar(&flags.baseline, "baseline", "", "leave out the findings that this `file` lists")
			set.BoolVar(&flags.writeBaseline, "write-baseline", false, "put today's findings into the --baseline file")
		},
		Run: func(paths []string) error { return a.lint(paths, flags) },
	}
}

func (a *app) addRules(ids *[]string) func(string) error {
	return func(list string) error {
		names := strings.Fields(strings.ReplaceAll(list, ",", " "))
		if len(names) == 0 {
			return errors.New("names no rule")
		}
		for _, name := range names {
			id, err := config.LintRule(name, a.checker)
			if err != nil {
				return err
			}
			*ids = append(*ids, id)
		}
		return nil
	}
}

func addGlob(globs *[]string) func(string) error {
	return func(glob string) error {
		if glob = filepath.ToSlash(glob); glob == "" || !doublestar.ValidatePattern(glob) {
			return errors.New("is not a valid glob")
		}
		*globs = append(*globs, glob)
		return nil
	}
}

func (f lintFlags) linter(a *app, paths []string) (l lint.Linter, err error) {
	go followLiveHeap()
	settings := &lint.Settings{Select: f.selected, Ignore: f.ignored, Exclude: f.excluded, Trusts: a.guard().Trusts}
	l = lint.Linter{
		Checker: a.checker, Stdin: a.stdin, All: f.all, Staged: f.staged, UnsafeFixes: f.unsafeFixes,
		Settings: settings, Projects: &lint.Projects{},
	}
	switch {
	case f.fix && (f.staged || slices.Contains(paths, "-")) && !f.diff:
		err = errors.New("--fix changes files, so it takes neither --staged nor -; --diff does")
	case f.diff && f.format.value != report.Text:
		err = errors.New("--diff prints a patch, and takes no --format")
	case f.diff && f.writeBaseline:
		err = errors.New("--diff changes no file, so it takes no --write-baseline")
	case f.writeBaseline && f.baseline == "":
		err = errors.New("--write-baseline needs --baseline FILE")
	case f.baseline != "":
		// A file of another kind is not overwritten either.
		if _, missing := os.Stat(f.baseline); missing == nil || !f.writeBaseline {
			l.Baseline, err = lint.ReadBaseline(f.baseline)
		}
	}
	if f.writeBaseline {
		l.Baseline = nil
	}
	return l, err
}
