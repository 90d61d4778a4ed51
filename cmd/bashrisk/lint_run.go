package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/lint"
	"github.com/bashrisk/bashrisk/internal/report"
)

// A lintRun is the state of one run.
type lintRun struct {
	*app
	lintFlags
	linter lint.Linter
	output report.Format
	kept   lint.NewBaseline
	tally  tally
	fixes  int
	fails  bool
}

func (a *app) lint(paths []string, flags lintFlags) error {
	linter, err := flags.linter(a, paths)
	if err != nil {
		return err
	}
	if len(paths) == 0 && !flags.staged {
		paths = []string{"."}
	}
	output := report.NewFormat(flags.format.value, a.printer(), append(a.checker.Rules(), lint.UnusedIgnore), version())
	r := &lintRun{app: a, lintFlags: flags, linter: linter, output: output}
	complete := r.addAll(paths)
	a.warn(linter.Settings.Warnings()...)
	leftOut := linter.Projects.CallersLeftOut()
	for _, name := range slices.Sorted(maps.Keys(leftOut)) {
		fmt.Fprintf(a.stderr, "bashrisk: %s: did not follow %s; lint the whole project to follow them all\n",
			quote.Safe(name), counted(leftOut[name], "more caller"))
	}
	switch err := r.end(); {
	case err != nil:
		return err
	case !complete:
		return exitMisuse
	case r.fails:
		return exitFindings
	default:
		return nil
	}
}

// addAll reports whether there was nothing to complain of.
func (r *lintRun) addAll(paths []string) bool {
	named, complaints := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		named[path] = !r.staged
	}
	for source, err := range r.linter.Run(paths) {
		if err != nil {
			r.tally.unread++
		} else {
			if named[source.Name] && len(source.Findings) == 0 && lint.HoldsNoShell(source.Name) {
				fmt.Fprintf(r.stderr, "bashrisk: %s: holds no shell code that bashrisk can read\n", quote.Safe(source.Name))
			}
			err = r.add(source)
		}
		if err != nil && !complaints[err.Error()] {
			complaints[err.Error()] = true
			r.complain(err)
		}
	}
	return len(complaints) == 0
}

func (r *lintRun) add(source report.Source) (err error) {
	switch {
	case len(source.Findings) == 0:
	case r.diff:
		fixed, count := r.linter.Fixed(source)
		r.printPatch(source, fixed.Text)
		r.tally.add(source)
		r.tally.fixable += count
		r.fails = r.fails || count > 0
		return nil
	case r.fix:
		source, err = r.saveFixed(source)
	}
	r.tally.add(source)
	r.countFixes(source)
	switch {
	case r.writeBaseline:
		r.kept.Add(source)
	case len(source.Findings) > 0:
		r.output.Add(source)
		r.fails = r.fails || slices.ContainsFunc(source.Findings, func(f analyzer.Finding) bool { return f.Severity >= r.failOn.value })
	}
	return err
}

// saveFixed returns the source as it is on disk afterwards.
func (r *lintRun) saveFixed(source report.Source) (report.Source, error) {
	fixed, count := r.linter.Fixed(source)
	if count == 0 {
		return source, nil
	}
	if err := lint.Save(source.Name, source.Text, fixed.Text); err != nil {
		return source, err
	}
	r.fixes += count
	return fixed, nil
}

func (r *lintRun) end() error {
	if r.tally.files == 0 && r.tally.unread == 0 && !r.staged {
		fmt.Fprintln(r.stderr, "bashrisk: found no shell scripts")
	}
	if r.fixes > 0 {
		fmt.Fprintf(r.stderr, "bashrisk: fixed %s\n", counted(r.fixes, "finding"))
	}
	switch findings := r.tally.findings(); {
	case r.writeBaseline && r.tally.unread > 0:
		return fmt.Errorf("%s is not written, since it would lack the findings in what could not be read; mend or --exclude that", r.baseline)
	case r.writeBaseline:
		return r.saveBaseline(findings)
	case r.format.value == report.Text && findings > 0 && !r.diff:
		fmt.Fprintln(r.stdout, r.tally)
	case r.format.value == report.Text:
		// Programs take an empty stdout for a clean run, and that of --diff for a patch.
		_ = r.stdout.Flush() // so that the count comes last; the writer keeps its error for main
		fmt.Fprintln(r.stderr, r.tally)
	case r.format.value == report.SARIF && findings > report.MaxSARIFResults:
		fmt.Fprintln(r.stderr, "bashrisk:", report.LeftOutOfSARIF(findings))
	}
	return r.output.End()
}

func (r *lintRun) saveBaseline(findings int) error {
	earlier, err := r.kept.Write(r.baseline)
	if err != nil {
		return err
	}
	fmt.Fprintf(r.stdout, "%s in %s\n", counted(findings+earlier, "finding"), quote.Safe(r.baseline))
	if earlier > 0 {
		fmt.Fprintf(r.stderr, "bashrisk: kept %s of files that were not linted\n", counted(earlier, "finding"))
	}
	return nil
}

// countFixes counts those that --fix would try. To know which of them it would keep takes another analysis of the file.
func (r *lintRun) countFixes(source report.Source) {
	for _, f := range source.Findings {
		switch {
		case f.Fix == nil || len(f.Fix.Edits) == 0 || f.Confidence == analyzer.Low:
		case !r.linter.CanFix(f):
			r.tally.unsafe++
		case !r.fix:
			r.tally.fixable++
		}
	}
}
