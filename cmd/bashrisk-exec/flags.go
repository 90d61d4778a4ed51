package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/term"

	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// sandboxFlags are those of every subcommand.
type sandboxFlags struct {
	streams
	sandbox exec.Options
	json    bool
}

func (f *sandboxFlags) register(set *flag.FlagSet) {
	f.sandbox.Progress = f.stderr
	set.BoolVar(&f.json, "json", false, "print JSON")
	set.StringVar(&f.sandbox.Image, "image", "", "a Debian `image` of your own to build the machine on")
	set.DurationVar(&f.sandbox.Timeout, "timeout", exec.DefaultTimeout, "how long one run may take")
}

func (f *sandboxFlags) check() error {
	if f.sandbox.Timeout <= 0 {
		return errors.New("--timeout must be positive")
	}
	return nil
}

// longRunFlags are those of a subcommand that runs many cases.
type longRunFlags struct {
	sandboxFlags
	selection    longrun.Selection
	pool         longrun.Pool
	output, html string
	from         []string
}

var longRunLetters = map[string]string{"j": "jobs", "o": "output"}

func (f *longRunFlags) register(set *flag.FlagSet) {
	f.sandboxFlags.register(set)
	if term.IsTerminal(int(os.Stderr.Fd())) {
		f.pool.Bar = os.Stderr
	}
	f.selection.Root = nodeRoot()
	const mostJobs = 8
	set.IntVar(&f.pool.Jobs, "jobs", min(runtime.NumCPU(), mostJobs), "how many cases run at once")
	set.IntVar(&f.selection.Sample, "sample", 0, "run only `N` cases, drawn by --seed")
	set.Uint64Var(&f.selection.Seed, "seed", 1, "what --sample and --shard draw by")
	set.Var(&f.selection.Shard, "shard", "run only part `i/n`, the i-th of n")
	set.StringVar(&f.sandbox.Cache, "cache", "", "the `folder` that keeps the runs (default: bashrisk/runs in the user's cache)")
	set.BoolVar(&f.sandbox.Fresh, "fresh", false, "run every case, also those in the cache")
	set.StringVar(&f.output, "output", "", "write a line for each case to this result `file`")
	set.StringVar(&f.html, "html", "", "write the report as a page to this `file`")
	set.Var(cli.Repeated(&f.from), "from", "run nothing, and report on this result `file`; can be repeated")
}

// check also fills in the cache. It tries the files that are written at the end, so that a long run is not made in vain.
func (f *longRunFlags) check(inputs []string, moreOutputs ...string) error {
	switch {
	case f.pool.Jobs < 1 || f.selection.Sample < 0:
		return errors.New("--jobs and --sample must be positive")
	case len(f.from) > 0 && (len(inputs) > 0 || f.selection.Sample > 0 || f.selection.Shard.Count > 0):
		return errors.New("--from takes one file each time, and no corpus or tasks, --sample or --shard")
	}
	if f.sandbox.Cache == "" {
		folder, err := os.UserCacheDir()
		if err != nil {
			folder = os.TempDir()
		}
		f.sandbox.Cache = filepath.Join(folder, "bashrisk", "runs")
	}
	return errors.Join(f.sandboxFlags.check(), checkOutputs(append(moreOutputs, f.output, f.html), slices.Concat(inputs, f.from)))
}

// thresholds are the flags --min-NAME, by the figure's name.
type thresholds map[string]*float64

func (t thresholds) register(set *flag.FlagSet) {
	for name, least := range t {
		set.Float64Var(least, "min-"+name, 0, "exit 1 if "+name+" is below this `figure`, from 0 to 1")
	}
}

func (t thresholds) check() error {
	for name, least := range t {
		if !(*least >= 0 && *least <= 1) {
			return fmt.Errorf("--min-%s is from 0 to 1, such as 0.9", name)
		}
	}
	return nil
}
