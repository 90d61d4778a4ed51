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
	// UnsafeFixes lets Fixed make those that could change what a working script does.
	UnsafeFixes bool
	// Settings and Baseline may be nil. Without Projects, no other file is read.
	Projects *Projects
	Settings *Settings
	Baseline Baseline

	// showsEachHazard keeps all those of one word, which is what fixes are counted by.
	showsEachHazard bool
}

type outcome struct {
	source report.Source
	// others are the findings that it causes in other files.
	others  []report.Source
	skipped bool
	err     error
}

// lookahead is how far the other workers may run ahead of one slow script.
const lookahead = 512

// Run yields each script under the paths, or the error that kept it from being
// read. "-" is stdin. Last come the findings that these scripts cause in
// files that were not linted. Only a few results are held at a time.
func (l Linter) Run(paths []string) iter.Seq2[report.Source, error] {
	return func(yield func(report.Source, error) bool) {
		if l.Projects != nil {
			l.Projects.name(paths, l.Staged)
		}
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
		var others []report.Source
		shown := shownFindings{}
		for t := range ordered {
			result := <-t.done
			if result.skipped {
				continue
			}
			if others = append(others, result.others...); result.err == nil {
				shown.add(result.source)
			}
			if !yield(result.source, result.err) {
				return
			}
		}
		for _, source := range others {
			if shown.add(source) && !yield(source, nil) {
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
	case t.found && (errors.Is(err, scripts.ErrBinary) || errors.Is(err, scripts.ErrNotShell) || scripts.IsForeign(name, text)):
		return outcome{skipped: true}
	case err == nil && settingsErr != nil:
		return outcome{err: settingsErr}
	case err == nil:
		source, err = l.File(name, text, !t.found)
	}
	if err != nil {
		return outcome{err: fmt.Errorf("%s: %w", name, err)}
	}
	others := l.moveOut(&source)
	if len(source.Findings) == 0 {
		source = report.NewSource(name, "", nil) // so that nothing is held for it
	}
	return outcome{source: source, others: others}
}

type shownFinding struct {
	file   string
	rule   *analyzer.Rule
	offset int
}

type shownFindings map[shownFinding]bool

// add reports whether a source has a finding that is new.
func (s shownFindings) add(source report.Source) bool {
	known := len(s)
	for _, f := range source.Findings {
		file, _ := filepath.Abs(source.Name)
		s[shownFinding{file, f.Rule, f.Span.Start}] = true
	}
	return len(s) > known
}
