package exec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

const (
	// packageSteps is about how many lines of the log fetch, unpack or set up a package.
	packageSteps = 760
	shownLines   = 10
)

var (
	// packageStep matches those lines, as debootstrap and apt print them.
	packageStep = regexp.MustCompile(`^(I: (Retrieving|Unpacking|Configuring)|Get:\d+|Unpacking|Setting up) `)
	// packageCount matches the line in which apt says how many it adds.
	packageCount = regexp.MustCompile(`^\d+ upgraded, (\d+) newly installed`)
)

// A buildLog keeps what the build of an image prints in a file, and shows only how far it has come.
type buildLog struct {
	shown io.Writer
	file  *os.File
	lines lineWriter
	last  []string
	// bar is nil off a terminal.
	bar          *progressbar.ProgressBar
	steps, total int
}

// logged runs one stage of the build, of about so many steps; 0 if they cannot be counted. The log outlives only a failure.
func logged(shown io.Writer, title string, steps int, build func(log io.Writer) error) error {
	file, err := os.CreateTemp("", "bashrisk-build-*.log")
	if err != nil {
		return fmt.Errorf("keeping the log of the image's build: %w", err)
	}
	fmt.Fprintln(shown, title)
	log := &buildLog{shown: shown, file: file, total: steps}
	log.lines.handle = log.take
	if terminal, ok := shown.(*os.File); ok && steps > 0 && term.IsTerminal(int(terminal.Fd())) {
		log.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(shown), progressbar.OptionSetPredictTime(false),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	}
	err = build(log)
	if log.take(string(log.lines.partial)); log.bar != nil {
		_ = log.bar.Finish() // a bar that cannot be drawn is no reason to stop
	}
	if closeErr := file.Close(); err == nil || len(log.last) == 0 || errors.Is(err, context.Canceled) {
		return errors.Join(err, closeErr, os.Remove(file.Name()))
	}
	return fmt.Errorf("%w\nthe log ends:\n  %s\nall of it is in %s", err, strings.Join(log.last, "\n  "), file.Name())
}

func (l *buildLog) Write(data []byte) (int, error) {
	_, _ = l.lines.Write(data) // it cannot fail
	return l.file.Write(data)
}

func (l *buildLog) take(line string) {
	if line = strings.TrimSpace(line); line != "" {
		l.last = append(l.last[max(0, len(l.last)+1-shownLines):], quote.Safe(line))
	}
	if count := packageCount.FindStringSubmatch(line); count != nil {
		packages, _ := strconv.Atoi(count[1])
		if l.total = l.steps + 3*packages + 1; l.bar != nil {
			l.bar.ChangeMax(l.total)
		}
	}
	// The total is a guess, so the last step is left to the end.
	if !packageStep.MatchString(line) || l.steps+1 >= l.total {
		return
	}
	const parts = 4
	if l.steps++; l.bar != nil {
		_ = l.bar.Add(1)
	} else if part := parts * l.steps / l.total; part > parts*(l.steps-1)/l.total {
		fmt.Fprintf(l.shown, "%d%%\n", 100*part/parts)
	}
}
