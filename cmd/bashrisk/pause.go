package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

const usualPause = 15 * time.Minute

func (a *app) pauseCommand() cli.Command {
	var status bool
	return cli.Command{
		Name: "pause", Operands: "[DURATION]", Short: "Stop asking for some minutes, while still saving and logging",
		Long: `It lasts 15 minutes unless you give a time, and at most two hours. A number alone is
minutes. It holds for all your agents and projects, and an agent cannot start it.

These still stop: what is denied by default, such as a wipe of your home; what a
managed policy stops or a project's denies; a change to bashrisk's own settings;
a call that cannot be analyzed; and a loss that cannot be saved.`,
		Example: "  bashrisk pause\n  bashrisk pause 45m\n  bashrisk resume",
		Flags: func(set *flag.FlagSet) {
			set.BoolVar(&status, "status", false, "only say whether it is paused, and until when")
		},
		Run: func(args []string) error {
			switch {
			case status && len(args) > 0:
				return errors.New("--status takes no time")
			case status:
				a.showPause()
				return nil
			default:
				return a.pause(args)
			}
		},
	}
}

func (a *app) resumeCommand() cli.Command {
	return cli.Command{
		Name: "resume", Short: "End a pause before its time", Flags: func(*flag.FlagSet) {},
		Run: func(args []string) error {
			if len(args) > 0 {
				return errors.New("resume takes no arguments")
			}
			if err := a.guard().Store.Resume(); err != nil {
				return err
			}
			a.showPause()
			return nil
		},
	}
}

func (a *app) pause(args []string) error {
	lasts, err := lengthOfPause(args)
	if err != nil {
		return err
	}
	if variable := agentVariable(isatty.IsTerminal(a.stdin.Fd())); variable != "" {
		return fmt.Errorf("pause is for a person to run, and $%s says that this is a coding agent's shell; use a terminal of your own", variable)
	}
	if err := a.guard().Store.Pause(time.Now(), lasts); err != nil {
		return fmt.Errorf("cannot pause: %w", err)
	}
	a.showPause()
	fmt.Fprintln(a.stdout, "Calls that would ask now pass, and are still saved and logged. End it early with: bashrisk resume")
	if _, err := os.Lstat(managedFile); err == nil {
		fmt.Fprintf(a.stdout, "What the managed policy %s stops still stops.\n", quote.Safe(managedFile))
	}
	return nil
}

func lengthOfPause(args []string) (time.Duration, error) {
	if len(args) == 0 {
		return usualPause, nil
	}
	text := strings.ToLower(args[0])
	if strings.Trim(text, "0123456789.") == "" {
		text += "m"
	}
	lasts, err := time.ParseDuration(strings.Replace(text, "min", "m", 1))
	if err != nil || len(args) > 1 || lasts <= 0 || lasts > state.LongestPause {
		return 0, fmt.Errorf("%q is not a time of up to two hours, such as 10m or 1h; bashrisk resume ends a pause", strings.Join(args, " "))
	}
	return lasts, nil
}

// agentVariable returns one that an agent has set for its commands; "" if there is none. The hook denies a pause that it can see.
// This is for one that it cannot, such as in a compiled program.
func agentVariable(onTerminal bool) string {
	names := "CODEX_THREAD_ID CODEX_SANDBOX GEMINI_CLI QWEN_CODE COPILOT_CLI CURSOR_AGENT OPENCODE PI_CODING_AGENT"
	if !onTerminal { // Claude Code gives its commands no terminal, and sets this in the terminals of an editor too
		names += " CLAUDECODE"
	}
	for name := range strings.FieldsSeq(names) {
		if os.Getenv(name) != "" {
			return name
		}
	}
	return ""
}

func (a *app) showPause() {
	if until, isPaused := a.guard().Store.PausedUntil(time.Now()); isPaused {
		fmt.Fprintf(a.stdout, "paused until %s\n", until.Local().Format(minuteLayout))
	} else {
		fmt.Fprintln(a.stdout, "not paused")
	}
}
