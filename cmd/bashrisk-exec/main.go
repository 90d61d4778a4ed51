// Bashrisk-exec holds the subcommands of bashrisk that need Docker. bashrisk hands over to it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

const (
	exitBelowThreshold = 1
	exitMisuse         = 2
	exitInterrupted    = 130
)

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	root := &cobra.Command{
		Use: "bashrisk", Short: "The subcommands of bashrisk that need Docker", SilenceErrors: true, SilenceUsage: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.AddCommand(execCommand(), agreeCommand(), evalCommand())
	err := root.ExecuteContext(ctx)
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case err == nil:
		return 0
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintf(os.Stderr, "bashrisk: %s\n", quote.Safe(line))
	}
	if _, ok := errors.AsType[belowThreshold](err); ok {
		return exitBelowThreshold
	}
	return exitMisuse
}

// belowThreshold says which figures fell short.
type belowThreshold []string

func failIf(shortfalls []string) error {
	if len(shortfalls) == 0 {
		return nil
	}
	return belowThreshold(shortfalls)
}

func (b belowThreshold) Error() string { return strings.Join(b, "\n") }
