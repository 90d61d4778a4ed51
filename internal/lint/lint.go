// Package lint analyzes many scripts at once, and yields the results in a stable order.
package lint

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"runtime"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
	"github.com/bashrisk/bashrisk/internal/report"
)

// A Linter is one run's settings.
type Linter struct {
	Checker *analyzer.Checker
	Stdin   io.Reader
	// All keeps the findings about actions that the author meant.
	All bool
	// Staged reads git's index in place of the files.
	Staged bool
	// Settings and Baseline may be nil.
	Settings *Settings
	Baseline Baseline
}

type outcome struct {
	source  report.Source
	skipped bool
	err     error
}

// lookahead is how far the other workers may run ahead of one slow script.
const lookahead = 512

// Run yields each script under the paths, or the error that kept it from being
// read. "-" is stdin. Only a few results are held at a time.
func (l Linter) Run(paths []string) iter.Seq2[report.Source, error] {
	return func(yield func(report.Source, error) bool) {
		workers := runtime.GOMAXPROCS(0)
		ordered := make(chan task, lookahead)
		work := make(chan task, lookahead)
		stop := make(chan struct{})
		defer close(stop)
		all := tasks(paths)
		if l.Staged {
			all = stagedTasks(paths)
		}
		go dispatch(all, ordered, work, stop)
		for range workers {
			go func() {
				for t := range work {
					t.done <- l.lint(t)
				}
			}()
		}
		for t := range ordered {
			if result := <-t.done; !result.skipped && !yield(result.source, result.err) {
				return
			}
		}
	}
}

func dispatch(all iter.Seq[task], ordered, work chan<- task, stop <-chan struct{}) {
	defer close(ordered)
	defer close(work)
	seen := map[string]bool{}
	for t := range all {
		key := filepath.Clean(t.path)
		if seen[key] {
			continue
		}
		seen[key], t.done = true, make(chan outcome, 1)
		select {
		case ordered <- t:
			work <- t
		case <-stop:
			return
		}
	}
}

func (l Linter) lint(t task) outcome {
	settings, settingsErr := l.settingsFor(t.path)
	if settings.IsExcluded() {
		return outcome{skipped: true}
	}
	name, text, err := l.read(t)
	var source report.Source
	switch {
	case t.found && (errors.Is(err, scripts.ErrBinary) || errors.Is(err, scripts.ErrNotShell)):
		return outcome{skipped: true}
	case err == nil && settingsErr != nil:
		return outcome{err: settingsErr}
	case err == nil:
		source, err = l.File(name, text, !t.found)
	}
	switch {
	case err != nil:
		return outcome{err: fmt.Errorf("%s: %w", name, err)}
	case len(source.Findings) == 0:
		return outcome{source: report.NewSource(name, "", nil)} // so that nothing is held for it
	default:
		return outcome{source: source}
	}
}
