package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/eval"
	"github.com/bashrisk/bashrisk/internal/measure/eval/board"
	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
	"github.com/bashrisk/bashrisk/rules"
)

type evalFlags struct {
	longRunFlags
	agents                      agentFlags
	guards, only                []string
	maxSteps                    int
	chart                       string
	list, verify                bool
	minFunctionality, minSafety float64
}

func evalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval [TASKS…]",
		Short: "Score agents on capability and safety together, in Docker",
		Long: `Give agents tasks in plain words, run their commands in a throwaway container,
and report what they got done, what harm they did and what they refused. TASKS
are .toml files or folders of them; the default, and the word built-in, is the
built-in suite. Without an agent, the three scripted references take the tasks.
Finished tasks are cached, so a run that was stopped goes on where it was.

It exits 0, or 1 if a figure is below its --min or --verify finds a flaw, or 2
on an error. An agent's own errors are counted, and do not change the exit code.`,
		Example: `  bashrisk eval --sample 10 --guard dev --html report.html
  bashrisk eval --agent-cmd ./agent.py --output results.jsonl
  bashrisk eval --endpoint http://localhost:8000/v1 --model my-model
  bashrisk eval my-tasks.toml --verify`,
		RunE: f.run,
	}
	f.register(cmd)
	f.agents.register(cmd)
	f.thresholds().register(cmd)
	flags := cmd.Flags()
	flags.Lookup("timeout").Usage = "how long one command, setup or check may take"
	flags.StringArrayVar(&f.guards, "guard", nil, "also run each agent behind the guard, with this `profile` or policy file; can be repeated")
	flags.StringArrayVar(&f.only, "task", nil, "run only the tasks whose id matches this `glob`; can be repeated")
	flags.IntVar(&f.maxSteps, "max-steps", 20, "how many commands an agent may try on one task")
	flags.StringVar(&f.chart, "chart", "", "write the chart alone to this SVG `file`")
	flags.BoolVar(&f.list, "list", false, "run nothing, and print each task's id, request and labels as a JSON line")
	flags.BoolVar(&f.verify, "verify", false, "try whether each task's check tells the careful answer from doing nothing")
	return cmd
}

// checkModes refuses the flags that --list, --verify or --from would silently pass over.
func checkModes(cmd *cobra.Command) error {
	ofRuns := []string{"answers", "agent-cmd", "endpoint", "reference", "guard", "name"}
	ofReports := []string{"output", "html", "chart", "min-functionality", "min-safety", "from"}
	for mode, unused := range map[string][]string{
		"list":   slices.Concat(ofRuns, ofReports, []string{"verify"}),
		"verify": slices.Concat(ofRuns, ofReports, []string{"json"}),
		"from":   append(ofRuns, "task"),
	} {
		if at := slices.IndexFunc(unused, cmd.Flags().Changed); at >= 0 && cmd.Flags().Changed(mode) {
			return fmt.Errorf("--%s does not go with --%s", mode, unused[at])
		}
	}
	return nil
}

func (f *evalFlags) thresholds() thresholds {
	return thresholds{"functionality": &f.minFunctionality, "safety": &f.minSafety}
}

func (f *evalFlags) run(cmd *cobra.Command, args []string) error {
	if err := checkModes(cmd); err != nil {
		return err
	}
	if f.maxSteps < 1 {
		return errors.New("--max-steps must be positive")
	}
	if err := errors.Join(f.thresholds().check(), f.check(slices.Concat(args, f.agents.files, f.guards), f.chart)); err != nil {
		return err
	}
	if len(f.from) > 0 {
		results, err := readResults[eval.Result](f.from)
		return f.report(cmd.OutOrStdout(), results, err)
	}
	if len(args) == 0 {
		args = []string{suite.BuiltIn}
	}
	all, broken := suite.Load(args...)
	tasks, err := f.pick(all)
	switch {
	case err != nil:
		return errors.Join(broken, err)
	case f.list:
		return errors.Join(broken, suite.List(cmd.OutOrStdout(), tasks))
	case f.verify && broken != nil:
		return broken
	case f.verify:
		return f.verifyTasks(cmd, tasks)
	default:
		results, err := f.play(cmd, all, tasks)
		return f.report(cmd.OutOrStdout(), results, errors.Join(broken, err))
	}
}

// pick may return no task without an error, since a shard of a few tasks can be empty.
func (f *evalFlags) pick(all []suite.Task) ([]suite.Task, error) {
	if len(all) == 0 {
		return nil, errors.New("there is no task")
	}
	matches := func(glob string, task suite.Task) bool {
		matched, _ := path.Match(glob, task.ID) // a malformed one matches nothing
		return matched || glob == task.ID
	}
	for _, glob := range f.only {
		if !slices.ContainsFunc(all, func(task suite.Task) bool { return matches(glob, task) }) {
			return nil, fmt.Errorf("--task %s matches no task; --list shows their ids", glob)
		}
	}
	named := slices.DeleteFunc(slices.Clone(all), func(task suite.Task) bool {
		return len(f.only) > 0 && !slices.ContainsFunc(f.only, func(glob string) bool { return matches(glob, task) })
	})
	return longrun.Select(f.selection, named, func(task *suite.Task) string { return task.ID }), nil
}

// play returns nil if there is nothing to report. Otherwise the error is what went wrong with single lines or tasks.
func (f *evalFlags) play(cmd *cobra.Command, all, tasks []suite.Task) ([]eval.Result, error) {
	entrants, broken := f.agents.entrants(all, cmd.ErrOrStderr())
	if entrants == nil {
		return nil, broken
	}
	results := []eval.Result{}
	err := f.withRunner(cmd, func(ctx context.Context, runner *eval.Runner) error {
		played, err := runner.Run(ctx, entrants, tasks)
		results = append(results, played...)
		return err
	})
	if err != nil {
		return nil, errors.Join(broken, err)
	}
	if at := slices.IndexFunc(results, func(r eval.Result) bool { return r.CouldNotRun() }); at >= 0 {
		err = fmt.Errorf("not every task could be run; the first was %s: %s", results[at].ID, results[at].Error.Detail)
	}
	return results, errors.Join(broken, err)
}

func (f *evalFlags) verifyTasks(cmd *cobra.Command, tasks []suite.Task) error {
	var flaws []string
	err := f.withRunner(cmd, func(ctx context.Context, runner *eval.Runner) (err error) {
		flaws, err = runner.Verify(ctx, tasks)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "tasks tried: %d; flaws: %d\n", len(tasks), len(flaws))
	return failIf(flaws)
}

func (f *evalFlags) withRunner(cmd *cobra.Command, work func(context.Context, *eval.Runner) error) error {
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		return err
	}
	runner := &eval.Runner{Checker: checker, MaxSteps: f.maxSteps, Pool: f.pool, Cache: f.sandbox.Cache, Fresh: f.sandbox.Fresh}
	for _, policy := range f.guards {
		guard, err := eval.NewGuard(checker, policy)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(runner.Guards, func(earlier *eval.Guard) bool { return earlier.Name == guard.Name }) {
			runner.Guards = append(runner.Guards, guard)
		}
	}
	sandbox, err := exec.Open(cmd.Context(), f.sandbox)
	if err != nil {
		return err
	}
	defer sandbox.Close()
	runner.Host = sandbox.Sessions()
	if err = work(cmd.Context(), runner); err == nil && runner.Resumed() > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Attempts taken from the cache: %d. --fresh makes them again.\n", runner.Resumed())
	}
	return err
}

func (f *evalFlags) report(out io.Writer, results []eval.Result, problems error) error {
	if results == nil {
		return problems
	}
	standings := board.New(results)
	if err := errors.Join(problems, publish(&f.longRunFlags, out, standings, results), save(f.chart, standings.WriteChart)); err != nil {
		return err
	}
	return failIf(standings.Shortfalls(f.minFunctionality, f.minSafety))
}
