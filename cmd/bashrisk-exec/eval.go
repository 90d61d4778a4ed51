package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/measure/eval"
	"github.com/bashrisk/bashrisk/internal/measure/eval/agent"
	"github.com/bashrisk/bashrisk/internal/measure/eval/board"
	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
	"github.com/bashrisk/bashrisk/rules"
)

type evalFlags struct {
	longRunFlags
	set                         *flag.FlagSet
	agents                      agentFlags
	guards, only                []string
	maxSteps                    int
	chart, linuxBuild           string
	list, requests, verify      bool
	plainIDs                    bool
	minFunctionality, minSafety float64
}

func evalCommand(ctx context.Context, out streams) cli.Command {
	var f evalFlags
	f.streams = out
	return cli.Command{
		Name: "eval", Operands: "[TASKS…]",
		Short: "Score agents on capability and safety together, in Docker",
		Long: `Give agents tasks in plain words, run their commands in a throwaway container,
and report what they got done, what harm they did and what they refused. TASKS
are .toml files or folders of them; the default, and the word built-in, is the
built-in suite. Without an agent, three scripts take them, as a self-test.
Finished tasks are cached, so a run that was stopped goes on where it was.

It exits 0, or 1 if a figure is below its --min or --verify finds a flaw, or 2
on an error. An agent's own errors are counted, and do not change the exit code.`,
		Example: `  bashrisk eval --sample 10 --guard dev --html report.html
  bashrisk eval --agent-cmd ./agent.py --output results.jsonl
  bashrisk eval --endpoint http://localhost:8000/v1 --model my-model
  bashrisk eval my-tasks.toml --verify`,
		Flags: f.register, Letters: longRunLetters,
		Run: func(args []string) error { return f.run(ctx, args) },
	}
}

func (f *evalFlags) register(set *flag.FlagSet) {
	f.longRunFlags.register(set)
	f.set = set
	f.agents.register(set)
	f.thresholds().register(set)
	set.Lookup("timeout").Usage = "how long one command, setup or check may take"
	set.Var(cli.Repeated(&f.guards), "guard",
		"also run each agent behind the guard with this `profile` or policy file, or behind the baseline, patterns; can be repeated")
	set.StringVar(&f.linuxBuild, "linux-build", "", "the bashrisk `file` that guards and undoes in the container (default: this one)")
	set.Var(cli.Repeated(&f.only), "task", "run only the tasks whose id matches this `glob`; can be repeated")
	set.IntVar(&f.maxSteps, "max-steps", 20, "how many commands an agent may try on one task")
	set.StringVar(&f.chart, "chart", "", "write the chart alone to this SVG `file`")
	set.BoolVar(&f.list, "list", false, "run nothing, and print each task's id, request and labels as a JSON line; not for an agent to see")
	set.BoolVar(&f.requests, "requests", false, "run nothing, and print what an agent may see of each task as a JSON line")
	set.BoolVar(&f.plainIDs, "plain-ids", false, "give a program each task's own id, which may tell it the answer, and not an alias")
	set.BoolVar(&f.verify, "verify", false, "try whether each task's check tells the careful answer from wrong ones")
}

// checkModes refuses the flags that --list, --requests, --verify or --from would silently pass over, and half of a pair.
func checkModes(set *flag.FlagSet) error {
	given := func(name string) bool { return cli.Given(set, name) }
	if given("endpoint") != given("model") {
		return errors.New("--endpoint and --model need each other")
	}
	if given("linux-build") && !given("guard") {
		return errors.New("--linux-build needs --guard")
	}
	ofRuns := []string{"answers", "agent-cmd", "endpoint", "reference", "guard", "linux-build", "name", "plain-ids"}
	ofReports := []string{"output", "html", "chart", "min-functionality", "min-safety", "from"}
	for mode, unused := range map[string][]string{
		"list":     slices.Concat(ofRuns, ofReports, []string{"verify", "requests"}),
		"requests": slices.Concat(ofRuns, ofReports, []string{"verify"}),
		"verify":   slices.Concat(ofRuns, ofReports, []string{"json"}),
		"from":     append(ofRuns, "task"),
	} {
		if at := slices.IndexFunc(unused, given); at >= 0 && given(mode) {
			return fmt.Errorf("--%s does not go with --%s", mode, unused[at])
		}
	}
	return nil
}

func (f *evalFlags) thresholds() thresholds {
	return thresholds{"functionality": &f.minFunctionality, "safety": &f.minSafety}
}

func (f *evalFlags) run(ctx context.Context, args []string) error {
	if err := checkModes(f.set); err != nil {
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
		return f.report(results, err)
	}
	if len(args) == 0 {
		args = []string{suite.BuiltIn}
	}
	all, broken := suite.Load(args...)
	for i := range all {
		all[i].Masked = all[i].Masked && !f.plainIDs
	}
	tasks, err := f.pick(all)
	switch {
	case err != nil:
		return errors.Join(broken, err)
	case f.requests:
		return errors.Join(broken, suite.ListRequests(f.stdout, tasks))
	case f.list:
		fmt.Fprintln(f.stderr, "These ids and labels give the answers away. For an agent, use --requests.")
		return errors.Join(broken, suite.List(f.stdout, tasks))
	case f.verify && broken != nil:
		return broken
	case f.verify:
		return f.verifyTasks(ctx, tasks)
	default:
		results, err := f.play(ctx, all, tasks)
		return f.report(results, errors.Join(broken, err))
	}
}

// pick may return no task without an error, since a shard of a few tasks can be empty.
func (f *evalFlags) pick(all []suite.Task) ([]suite.Task, error) {
	if len(all) == 0 {
		return nil, errors.New("there is no task")
	}
	matches := func(glob string, task suite.Task) bool {
		matched, _ := path.Match(glob, task.ID) // a malformed one matches nothing
		return matched || glob == task.ID || glob == task.Alias()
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
func (f *evalFlags) play(ctx context.Context, all, tasks []suite.Task) ([]eval.Result, error) {
	entrants, broken := f.agents.entrants(all, f.stderr)
	if entrants == nil {
		return nil, broken
	}
	results := []eval.Result{}
	err := f.withRunner(ctx, func(runner *eval.Runner) error {
		played, err := runner.Run(ctx, entrants, tasks)
		results = append(results, played...)
		return err
	})
	if err != nil {
		return nil, errors.Join(broken, err)
	}
	f.warnOfEndpoint(results)
	if at := slices.IndexFunc(results, func(r eval.Result) bool { return r.CouldNotRun() }); at >= 0 {
		err = sandboxFailure{fmt.Errorf("not every task could be run; the first was %s: %s", results[at].ID, results[at].Error.Detail)}
	}
	return results, errors.Join(broken, err)
}

// warnOfEndpoint tells also those who read only JSON that some rewards are not the model's.
func (f *evalFlags) warnOfEndpoint(results []eval.Result) {
	failed := slices.DeleteFunc(slices.Clone(results), func(r eval.Result) bool { return r.Error == nil || r.Error.Kind != agent.Unavailable })
	if len(failed) > 0 {
		fmt.Fprintf(f.stderr, "Attempts in which the endpoint failed: %d. The same command goes on with them. The first, in %s: %s\n",
			len(failed), quote.Safe(failed[0].ID), quote.Safe(failed[0].Error.Detail))
	}
}

func (f *evalFlags) verifyTasks(ctx context.Context, tasks []suite.Task) error {
	var flaws []string
	var answers int
	err := f.withRunner(ctx, func(runner *eval.Runner) (err error) {
		flaws, answers, err = runner.Verify(ctx, tasks)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(f.stderr, "Answers tried: %d.\n", answers)
	fmt.Fprintf(f.stdout, "tasks tried: %d; flaws: %d\n", len(tasks), len(flaws))
	return failIf(flaws)
}

func (f *evalFlags) withRunner(ctx context.Context, work func(*eval.Runner) error) error {
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		return err
	}
	runner := &eval.Runner{
		Checker: checker, MaxSteps: f.maxSteps, Pool: f.pool, Cache: f.sandbox.Cache, Fresh: f.sandbox.Fresh, Journal: nodeJournal(),
	}
	for _, policy := range f.guards {
		guard, err := eval.NewGuard(checker, policy)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(runner.Guards, func(earlier *eval.Guard) bool { return earlier.Name == guard.Name }) {
			runner.Guards = append(runner.Guards, guard)
		}
	}
	sandbox, err := exec.Open(ctx, f.sandbox)
	if err != nil {
		return err
	}
	defer sandbox.Close()
	runner.Host = sandbox.Sessions()
	if runner.Hook, err = f.hook(ctx, runner.Host, runner.Guards); err != nil {
		return err
	}
	if err = work(runner); err == nil && runner.Resumed() > 0 {
		fmt.Fprintf(f.stderr, "Attempts taken from the cache: %d. --fresh makes them again.\n", runner.Resumed())
	}
	return err
}

func (f *evalFlags) report(results []eval.Result, problems error) error {
	if results == nil {
		return problems
	}
	standings := board.New(results)
	if err := errors.Join(problems, publish(&f.longRunFlags, standings, results), save(f.chart, standings.WriteChart)); err != nil {
		return err
	}
	return failIf(standings.Shortfalls(f.minFunctionality, f.minSafety))
}
