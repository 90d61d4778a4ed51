package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/measure/agree"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
	"github.com/bashrisk/bashrisk/internal/measure/rewrite"
	"github.com/bashrisk/bashrisk/internal/measure/session"
	"github.com/bashrisk/bashrisk/rules"
)

type agreeFlags struct {
	longRunFlags
	least       agree.Thresholds
	twice, bare bool
	rewrites    uint16
}

func agreeCommand(ctx context.Context, out streams) cli.Command {
	var f agreeFlags
	f.streams = out
	return cli.Command{
		Name: "agree", Operands: "[CORPUS…]",
		Short: "Measure how often the predictions match what Docker shows",
		Long: `Judge each case of a corpus, run it in a throwaway container, and report how the
two agree. A corpus is a .toml, .jsonl or .sh file, or a folder of them; the
default is the built-in one. Runs are cached, so a run that was stopped goes on
where it was, and a changed analyzer is scored again without running anything.

It exits 0, or 1 if a figure is below its --min, or 2 on an error.`,
		Example: "  bashrisk agree --sample 50\n  bashrisk agree cases.jsonl --html report.html --min-recall 0.95",
		Flags:   f.register, Letters: longRunLetters,
		Run: func(args []string) error { return f.run(ctx, args) },
	}
}

func (f *agreeFlags) register(set *flag.FlagSet) {
	f.longRunFlags.register(set)
	set.BoolVar(&f.twice, "twice", false, "run each case twice, and report how many show the same effects")
	set.BoolVar(&f.bare, "bare", false, "run each case as it is, and furnish nothing that it lacks")
	set.Var(cli.Count(&f.rewrites), "rewrite", "run `N` cases that spell the corpus's in other ways, made by --seed")
	f.thresholds().register(set)
}

func (f *agreeFlags) thresholds() thresholds {
	t := &f.least
	return thresholds{
		"conclusive": &t.Conclusive, "recall": &t.Recall, "precision": &t.Precision, "kappa": &t.Kappa, "repeatable": &t.Repeatable,
		"file-recall": &t.FileRecall, "file-precision": &t.FilePrecision,
	}
}

func (f *agreeFlags) run(ctx context.Context, args []string) error {
	if err := errors.Join(f.thresholds().check(), f.check(args)); err != nil {
		return err
	}
	outcomes, problems := f.outcomes(ctx, args)
	if outcomes == nil {
		return problems
	}
	summary := agree.Summarize(outcomes)
	if err := errors.Join(problems, publish(&f.longRunFlags, summary, outcomes)); err != nil {
		return err
	}
	return failIf(summary.Shortfalls(f.least))
}

// outcomes returns nil if there is nothing to report. Otherwise the error is what went wrong with single cases.
func (f *agreeFlags) outcomes(ctx context.Context, corpora []string) ([]agree.Outcome, error) {
	if len(f.from) > 0 {
		return readResults[agree.Outcome](f.from)
	}
	cases, broken := corpus.Load(corpora...)
	if len(corpora) == 0 {
		cases, broken = corpus.BuiltIn()
	}
	if len(cases) == 0 {
		return nil, errors.Join(broken, errors.New("the corpus holds no case"))
	}
	if f.rewrites > 0 {
		cases = rewrite.Cases(cases, int(f.rewrites), f.selection.Seed)
	}
	outcomes, err := f.score(ctx, longrun.Select(f.selection, cases, func(c *corpus.Case) string { return c.ID }))
	if err != nil {
		return nil, errors.Join(broken, err)
	}
	if at := slices.IndexFunc(outcomes, func(o agree.Outcome) bool { return o.Inconclusive == agree.SandboxFailed }); at >= 0 {
		err = sandboxFailure{fmt.Errorf("not every case could be run; the first was %s: %s", outcomes[at].ID, outcomes[at].Detail)}
	}
	return outcomes, errors.Join(broken, err)
}

func (f *agreeFlags) score(ctx context.Context, cases []corpus.Case) ([]agree.Outcome, error) {
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		return nil, err
	}
	sandbox, err := exec.Open(ctx, f.sandbox)
	if err != nil {
		return nil, err
	}
	defer sandbox.Close()
	scorer := scorerIn(sandbox, checker, f.bare)
	if f.twice {
		options := f.sandbox
		options.Cache = filepath.Join(options.Cache, "second")
		second, err := exec.Open(ctx, options)
		if err != nil {
			return nil, err
		}
		defer second.Close()
		scorer.RunAgain = second.Run
	}
	return longrun.Map(ctx, f.pool, cases, scorer.Score)
}

func scorerIn(sandbox *exec.Sandbox, checker *analyzer.Checker, bare bool) agree.Scorer {
	return agree.Scorer{Analyzer: agree.Hook{Checker: checker}, Run: sandbox.Run, Machine: session.PreviewerOf(sandbox.Sessions()), Bare: bare}
}
