package main

import (
	"fmt"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/report"
)

// A tally is what the last line of lint counts.
type tally struct {
	files, unread, fixable, unsafe int
	bySeverity                     [analyzer.Error + 1]int
}

func (t *tally) add(source report.Source) {
	t.files++
	for _, f := range source.Findings {
		t.bySeverity[f.Severity]++
	}
}

func (t tally) findings() int {
	return t.bySeverity[analyzer.Error] + t.bySeverity[analyzer.Warning] + t.bySeverity[analyzer.Info]
}

func (t tally) String() string {
	line := counted(t.findings(), "finding") + " in " + counted(t.files, "file")
	if t.findings() > 0 {
		line += fmt.Sprintf(": %s, %s, %s", counted(t.bySeverity[analyzer.Error], "error"),
			counted(t.bySeverity[analyzer.Warning], "warning"), counted(t.bySeverity[analyzer.Info], "note"))
	}
	if t.fixable > 0 {
		line += fmt.Sprintf("; %d can be fixed with --fix", t.fixable)
	}
	if t.unsafe > 0 {
		line += fmt.Sprintf("; %d can be fixed with --fix --unsafe-fixes", t.unsafe)
	}
	if t.unread > 0 {
		line += fmt.Sprintf("; %d more could not be read", t.unread)
	}
	return line
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
